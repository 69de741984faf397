#include "reports/export/export.h"

#include "reports/base/escape.h"
#include "reports/result/anonymous.h"
#include "reports/result/device_words.h"
#include "reports/result/names.h"
#include "reports/summary/repeats.h"

/* Every format: its name for --format, and its definition. */
#define FORMATS(ROW)                        \
    ROW("csv", export_csv)                  \
    ROW("markdown", export_markdown)        \
    ROW("latex", export_latex)              \
    ROW("benchmark-json", export_benchmark) \
    ROW("prometheus", export_prometheus)    \
    ROW("json", export_json)

#define DECLARATION(name, format) extern const struct export_format format;
#define ADDRESS(name, format) &(format),
#define NAME(name, format) name,

FORMATS(DECLARATION)
const struct export_format *const export_formats[] = {FORMATS(ADDRESS)};
const char *const export_format_names[] = {FORMATS(NAME) NULL};

bool export_open(struct export_job *job, size_t file_count, struct failure *failure)
{
    job->file_count = file_count;
    job->runs = pool_alloc(job->pool, file_count, sizeof *job->runs);
    job->state = pool_alloc(job->pool, 1, job->format->state_bytes);
    return !job->format->uses_spool || spool_open(&job->spool, file_count, job->pool, failure);
}

bool export_add(struct export_job *job, struct result *result, struct pool *scratch,
                struct failure *failure)
{
    job->card = repeats_card(result, scratch);
    if (!job->identify && !job->format->for_operators)
        job->label_left_out |= result_anonymize(result, scratch) && !job->names.count;
    if (job->names.count)
        result->run.label = escape_terminal(scratch, job->names.items[job->run_count]);
    /* A spooled run is written before the later ones are read, and any of them may be CUDA's. */
    if (job->format->uses_spool && job->file_count > 1)
        device_give_cuda_names(result, scratch);
    job->runs[job->run_count++] = names_keep_run(result, job->pool);
    return job->format->add(job, result, scratch, failure) &&
           (!job->format->uses_spool || spool_end_run(&job->spool, failure));
}

bool export_finish(struct export_job *job, struct failure *failure)
{
    job->run_names = names_of_runs(job->runs, job->run_count, job->pool);
    return !job->format->finish || job->format->finish(job, job->run_names, failure);
}

bool export_print(FILE *out, void *context)
{
    struct export_job *job = context;
    FILE *spooled = job->spool.file;
    if (spooled && fseek(spooled, 0, SEEK_SET) != 0)
        return false;
    job->format->write(job, job->run_names, out);
    return !spooled || !ferror(spooled);
}

void export_close(struct export_job *job)
{
    spool_close(&job->spool);
}
