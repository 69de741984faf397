#include "reports/base/escape.h"
#include "reports/result/parse.h"
#include "reports/result/read.h"

bool result_load(struct pool *pool, const char *path, struct result *result,
                 struct failure *failure)
{
    json_t *document = result_parse_file(pool, path, failure);
    if (document && result_from_json(pool, document, result, failure)) {
        result->path = path;
        return true;
    }
    /* The message may quote the file, and is bound for a terminal. */
    failure_prefix(failure, path);
    const char *message = escape_terminal(pool, failure->message);
    *failure = (struct failure){0};
    return FAIL(failure, "%s", message);
}
