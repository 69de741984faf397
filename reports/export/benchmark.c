/* Google Benchmark's readers take every entry for a time, where less is better. So a rate is
 * given as the time that a fixed amount takes, and what is neither time nor rate is left out. */
#include "reports/export/export.h"
#include "reports/result/names.h"
#include "reports/result/write.h"
#include "reports/summary/levels.h"

#include <math.h>
#include <string.h>

struct entry {
    const char *name, *unit, *reason;
    struct estimate estimate;
};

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

static void add_entry(json_t *benchmarks, const struct result *result, struct entry entry)
{
    double time = nanoseconds(result, &entry);
    if (!(isfinite(time) && time > 0))
        return;
    json_t *json = json_pack(
        "{ss sI si ss ss si si si sI sf sf ss sf ss}", "name", entry.name, "family_index",
        (json_int_t)json_array_size(benchmarks), "per_family_instance_index", 0, "run_name",
        entry.name, "run_type", "iteration", "repetitions", 1, "repetition_index", 0, "threads", 1,
        "iterations", (json_int_t)(entry.estimate.samples ? entry.estimate.samples : 1),
        "real_time", time, "cpu_time", time, "time_unit", "ns", "value", entry.estimate.value,
        "label", entry.unit);
    if (name_matches("*/s", entry.unit))
        json_object_set_new(
            json, strcmp(entry.unit, "B/s") == 0 ? "bytes_per_second" : "items_per_second",
            json_real(entry.estimate.value));
    if (entry.reason)
        json_object_update_new(
            json, json_pack("{sb ss}", "error_occurred", true, "error_message", entry.reason));
    json_array_append_new(benchmarks, json);
}

static void add_series(json_t *benchmarks, const struct result *result, const char *prefix,
                       const struct probe_result *probe, const struct series *series,
                       struct pool *pool)
{
    const char *params = name_of_params(series->params, "/", pool);
    for (size_t i = 0; i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        const char *x =
            text_or(name_of_category(&probe->x, point->x), pool_printf(pool, "%.15g", point->x));
        const char *name = pool_printf(pool, "%s%s/%s/%s%s%s", prefix, probe->name,
                                       series->metric.name, params, *params ? "/" : "", x);
        add_entry(benchmarks, result,
                  (struct entry){name, series->metric.unit, point->reason, point->y});
    }
}

static json_t *context(const struct result *result)
{
    double cpus = fact_number(result->host, "cpus");
    return json_pack("{ss ss ss so si sb s[] ss ss? ss?}", "date", text_or(result->run.started, ""),
                     "host_name", text_or(fact_text(result->host, "name"), ""), "executable",
                     "memstrata", "num_cpus", number_to_json(isnan(cpus) ? 0 : cpus), "mhz_per_cpu",
                     0, "cpu_scaling_enabled", false, "caches", "library_build_type", "release",
                     "memstrata_version", fact_text(result->tool, "version"), "gpu",
                     fact_text(result->device, "name"));
}

bool export_benchmark(FILE *out, const struct export_request *request, struct pool *pool,
                      struct failure *failure)
{
    const char **names = names_of_runs(request->results, request->count, pool);
    json_t *benchmarks = pool_keep(pool, json_array());
    for (size_t run = 0; run < request->count; run++) {
        const struct result *result = &request->results[run];
        const char *prefix = request->count > 1 ? pool_printf(pool, "%s/", names[run]) : "";
        for (size_t i = 0; i < result->finding_count; i++) {
            const struct finding *finding = &result->findings[i];
            add_entry(benchmarks, result,
                      (struct entry){pool_printf(pool, "%s%s", prefix, finding->id), finding->unit,
                                     finding->reason, finding->estimate});
        }
        for (size_t i = 0; !request->findings && i < result->probe_count; i++)
            for (size_t k = 0; k < result->probes[i].series_count; k++)
                add_series(benchmarks, result, prefix, &result->probes[i],
                           &result->probes[i].series[k], pool);
    }
    const char *text = document_text(
        pool, pool_keep(pool, json_pack("{so sO}", "context", context(request->results),
                                        "benchmarks", benchmarks)));
    if (!text)
        return FAIL(failure, "the results cannot be written as JSON");
    fputs(text, out);
    return true;
}
