#include "reports/export/spool.h"

#include "reports/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A few runs wait in memory, so that exporting them needs no writable folder. */
enum { MOST_RUNS_IN_MEMORY = 32 };

static bool cannot_store(const struct spool *spool, struct failure *failure)
{
    return FAIL(failure, "cannot hold the export in %s: %s", spool->place, strerror(errno));
}

bool spool_open(struct spool *spool, size_t run_count, struct pool *pool, struct failure *failure)
{
    int descriptor;
    if (run_count <= MOST_RUNS_IN_MEMORY) {
        spool->place = "memory";
        descriptor = memfd_create("memstrata-export", 0);
    } else {
        const char *folder = text_or(getenv("TMPDIR"), "/tmp");
        char *path = pool_printf(pool, "%s/memstrata-XXXXXX", folder);
        spool->place = pool_printf(pool, "%s (TMPDIR chooses the folder)", folder);
        descriptor = mkstemp(path);
        if (descriptor >= 0)
            unlink(path);
    }
    spool->file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    return spool->file || cannot_store(spool, failure);
}

bool spool_end_run(struct spool *spool, struct failure *failure)
{
    fputc('\0', spool->file);
    return (fflush(spool->file) == 0 && !ferror(spool->file)) || cannot_store(spool, failure);
}

void spool_copy_run(struct spool *spool, const char *const *fillings, FILE *out)
{
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', spool->file) < 0 && !ferror(spool->file))
        pool_out_of_memory();
    for (const char *next = ferror(spool->file) ? "" : text; *next;) {
        next += fwrite(next, 1, strcspn(next, SPOOL_BLANK_1 SPOOL_BLANK_2 SPOOL_BLANK_3), out);
        if (ferror(out))
            break;
        if (*next)
            fputs(fillings[*next++ - *SPOOL_BLANK_1], out);
    }
    free(text);
}

void spool_close(struct spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    spool->file = NULL;
}
