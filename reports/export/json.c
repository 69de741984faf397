/* The result file itself, which export_add has rid of its identity. */
#include "reports/export/export.h"
#include "reports/result/write.h"

struct published {
    const char *text;
};

static bool add_run(struct export_job *job, const struct result *result, struct pool *scratch,
                    struct failure *failure)
{
    struct published *published = job->state;
    published->text = document_text(job->pool, pool_keep(scratch, result_to_json(result)));
    return published->text || FAIL(failure, "the result cannot be written as JSON");
}

static void write_result(struct export_job *job, const char **names, FILE *out)
{
    (void)names;
    const struct published *published = job->state;
    fputs(published->text, out);
}

const struct export_format export_json = {
    .most_files = 1,
    .state_bytes = sizeof(struct published),
    .add = add_run,
    .write = write_result,
};
