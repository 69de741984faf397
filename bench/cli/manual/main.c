#include "bench/cli/manual/manual.h"
#include "reports/base/output.h"
#include "reports/base/text.h"

#include <string.h>

static bool save(const char *path, void (*write)(FILE *out, struct pool *pool),
                 struct failure *failure)
{
    struct pool pool = {0};
    struct text text;
    write(text_open(&text), &pool);
    const char *whole = text_close(&text, &pool);
    bool saved = output_write(path, whole, strlen(whole), failure);
    pool_free(&pool);
    return saved;
}

int main(int argc, char **argv)
{
    struct failure failure = {0};
    if (argc != 3)
        failure_set(&failure, "usage: write_manual MAN_PAGE COMPLETION");
    else if (save(argv[1], manual_write_man_page, &failure) &&
             save(argv[2], manual_write_completion, &failure))
        return 0;
    fprintf(stderr, "%s\n", failure.message);
    return 1;
}
