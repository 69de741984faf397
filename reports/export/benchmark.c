/* Google Benchmark's JSON. Its readers take every entry for a time, where less is better. So a
 * rate is given as the time that a fixed amount takes, and what is neither is left out. */
#include "reports/base/escape.h"
#include "reports/export/export.h"
#include "reports/result/names.h"
#include "reports/result/write.h"
#include "reports/summary/levels.h"

#include <math.h>
#include <string.h>

/* Where several runs are exported, each name begins with its run's. */
#define RUN_PREFIX SPOOL_BLANK_1

struct benchmark {
    json_t *context; /* of the first run */
    size_t entry_count;
};

struct entry {
    const char *name, *unit, *reason;
    struct estimate estimate;
};

/* The inside of a JSON string. Entries are printed as text, since they can number millions. */
static const char *escape_json(struct pool *pool, const char *text)
{
    static escape_table json = {['"'] = "\\\"", ['\\'] = "\\\\"};
    return escape_with(pool, text, json);
}

static double nanoseconds(const struct result *result, const struct entry *entry)
{
    double value = entry->estimate.value;
    if (strcmp(entry->unit, "s") == 0)
        return value * 1e9;
    if (strcmp(entry->unit, "cycles") == 0)
        return levels_nanoseconds(result, value);
    if (name_matches("*/s", entry->unit))
        return 1e9 / value * 1e9; /* for 10^9 bytes or operations */
    if (name_matches("*/cycle*", entry->unit))
        return levels_nanoseconds(result, 1e9 / value);
    return NAN;
}

static void add_entry(struct export_job *job, const struct result *result, struct entry entry,
                      struct pool *pool)
{
    struct benchmark *benchmark = job->state;
    FILE *out = job->spool.file;
    double time = nanoseconds(result, &entry);
    if (!(isfinite(time) && time > 0))
        return;
    const char *name = escape_json(pool, entry.name);
    size_t index = benchmark->entry_count++;
    fprintf(out,
            "%s\n  {\"name\": \"" RUN_PREFIX "%s\", \"family_index\": %zu, "
            "\"per_family_instance_index\": 0, \"run_name\": \"" RUN_PREFIX "%s\", "
            "\"run_type\": \"iteration\", \"repetitions\": 1, \"repetition_index\": 0, "
            "\"threads\": 1, \"iterations\": %zu, \"real_time\": %.6e, \"cpu_time\": %.6e, "
            "\"time_unit\": \"ns\", \"value\": %.6e, \"label\": \"%s\"",
            index ? "," : "", name, index, name,
            entry.estimate.samples ? entry.estimate.samples : 1, time, time, entry.estimate.value,
            escape_json(pool, entry.unit));
    if (name_matches("*/s", entry.unit))
        fprintf(out, ", \"%s_per_second\": %.6e",
                strcmp(entry.unit, "B/s") == 0 ? "bytes" : "items", entry.estimate.value);
    if (entry.reason)
        fprintf(out, ", \"error_occurred\": true, \"error_message\": \"%s\"",
                escape_json(pool, entry.reason));
    fputs(result->run.shared_gpu ? ", \"shared_gpu\": 1}" : "}", out);
}

static void add_series(struct export_job *job, const struct result *result,
                       const struct probe_result *probe, const struct series *series,
                       struct pool *pool)
{
    const char *params = name_of_params(series->params, "/", pool);
    for (size_t i = 0; i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        const char *x =
            text_or(name_of_category(&probe->x, point->x), pool_printf(pool, "%.15g", point->x));
        const char *name = pool_printf(pool, "%s/%s/%s%s%s", probe->name, series->metric.name,
                                       params, *params ? "/" : "", x);
        add_entry(job, result, (struct entry){name, series->metric.unit, point->reason, point->y},
                  pool);
    }
}

static json_t *context_of(const struct result *result)
{
    double cpus = fact_number(result->host, "cpus");
    return json_pack("{ss ss ss so si sb s[] ss ss? ss? ss?}", "date",
                     text_or(result->run.started, ""), "host_name",
                     text_or(fact_text(result->host, "name"), ""), "executable", "memstrata",
                     "num_cpus", number_to_json(isnan(cpus) ? 0 : cpus), "mhz_per_cpu", 0,
                     "cpu_scaling_enabled", false, "caches", "library_build_type", "release",
                     "memstrata_version", fact_text(result->tool, "version"), "memstrata_commit",
                     fact_text(result->tool, "commit"), "gpu", fact_text(result->device, "name"));
}

static bool add_run(struct export_job *job, const struct result *result, struct pool *scratch,
                    struct failure *failure)
{
    (void)failure;
    struct benchmark *benchmark = job->state;
    if (!benchmark->context)
        benchmark->context = pool_keep(job->pool, context_of(result));
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        add_entry(job, result,
                  (struct entry){finding->id, finding->unit, finding->reason, finding->estimate},
                  scratch);
    }
    for (size_t i = 0; !job->findings && i < result->probe_count; i++)
        for (size_t k = 0; k < result->probes[i].series_count; k++)
            add_series(job, result, &result->probes[i], &result->probes[i].series[k], scratch);
    return true;
}

static void write_document(struct export_job *job, const char **names, FILE *out)
{
    const struct benchmark *benchmark = job->state;
    fputs("{\n \"context\": ", out);
    json_dumpf(benchmark->context, out, 0);
    fputs(",\n \"benchmarks\": [", out);
    for (size_t run = 0; run < job->run_count; run++) {
        const char *prefix = pool_printf(job->pool, "%s/", escape_json(job->pool, names[run]));
        spool_copy_run(&job->spool, (const char *[]){job->run_count > 1 ? prefix : ""}, out);
    }
    fputs("\n ]\n}\n", out);
}

const struct export_format export_benchmark = {
    .most_files = EXPORT_MOST_FILES,
    .uses_spool = true,
    .state_bytes = sizeof(struct benchmark),
    .add = add_run,
    .write = write_document,
};
