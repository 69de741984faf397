#include "plots/html/report_parts.h"

#include <math.h>
#include <string.h>

/* The points of one kind, with the first one's reason. */
struct tally {
    size_t count;
    const char *reason;
    bool other_reasons;
};

static void count_point(struct tally *tally, bool counts, const char *reason)
{
    if (!counts)
        return;
    if (tally->count++ == 0)
        tally->reason = reason;
    tally->other_reasons |= strcmp(text_or(tally->reason, ""), text_or(reason, "")) != 0;
}

static void add_tally(struct text_list *caveats, struct tally tally, size_t total, const char *what,
                      struct pool *pool)
{
    if (tally.count)
        text_list_add(caveats, pool, "%s %zu of %zu points%s%s", what, tally.count, total,
                      !tally.reason         ? "."
                      : tally.other_reasons ? ", the first because: "
                                            : ": ",
                      text_or(tally.reason, ""));
}

static void add_points(struct text_list *caveats, const struct probe_result *probe,
                       const char *noun, struct pool *pool)
{
    struct tally absent = {0}, failed = {0}, noisy = {0}, throttled = {0};
    size_t total = 0;
    for (size_t i = 0; i < probe->series_count; i++)
        for (size_t k = 0; k < probe->series[i].point_count; k++, total++) {
            const struct point *point = &probe->series[i].points[k];
            count_point(&absent, isnan(point->y.value), point->reason);
            count_point(&failed, point_has_failed(point), point->reason);
            count_point(&noisy, point->noisy, NULL);
            count_point(&throttled, point->throttled, NULL);
        }
    add_tally(caveats, absent, total, "No value at", pool);
    add_tally(caveats, failed, total, "Failed at", pool);
    add_tally(caveats, noisy, total, "A wide interval at", pool);
    add_tally(caveats, throttled, total, pool_printf(pool, "The %s was throttled at", noun), pool);
}

/* `version` is that of the first run that has the probe, or -1 until then. */
static struct text_list run_caveats(const struct result *result, const char *name, int *version,
                                    struct pool *pool)
{
    struct text_list caveats = {0};
    const struct probe_result *probe = result_probe(result, name);
    if (!probe) {
        text_list_add(&caveats, pool, "Not run.");
        return caveats;
    }
    if (probe->status != STATUS_OK)
        text_list_add(&caveats, pool, "%s: %s",
                      probe->status == STATUS_SKIPPED ? "Skipped" : "Failed",
                      text_or(probe->reason, "no reason was recorded"));
    *version = *version < 0 ? probe->version : *version;
    if (probe->version != *version)
        text_list_add(&caveats, pool,
                      "Measured by version %d of the method, not %d: do not compare.",
                      probe->version, *version);
    add_points(&caveats, probe, device_words(result, 1).noun, pool);
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        if (finding->reason && strcmp(finding->probe, name) == 0 &&
            strcmp(finding->reason, text_or(probe->reason, "")) != 0)
            text_list_add(&caveats, pool, "%s%s: %s", text_or(finding->title, finding->id),
                          isnan(finding->estimate.value) ? "" : " failed", finding->reason);
    }
    return caveats;
}

struct text_list report_caveats(const struct report *report, const char *probe)
{
    /* Maps each caveat to the runs that have it, so that ten runs do not say it ten times. */
    struct pool *pool = report->pool;
    json_t *runs_of = pool_keep(pool, json_object());
    int version = -1;
    for (size_t run = 0; run < report->overlay.count; run++) {
        struct text_list own = run_caveats(&report->overlay.results[run], probe, &version, pool);
        for (size_t i = 0; i < own.count; i++) {
            if (!json_object_get(runs_of, own.items[i]))
                json_object_set_new_nocheck(runs_of, own.items[i], json_array());
            json_array_append_new(json_object_get(runs_of, own.items[i]),
                                  json_string(report->overlay.names[run]));
        }
    }
    struct text_list caveats = {0};
    for (void *at = json_object_iter(runs_of); at; at = json_object_iter_next(runs_of, at)) {
        const json_t *runs = json_object_iter_value(at);
        struct text_list names = {0};
        for (size_t i = 0;
             json_array_size(runs) < report->overlay.count && i < json_array_size(runs); i++)
            text_list_add(&names, pool, "%s", json_string_value(json_array_get(runs, i)));
        text_list_add(&caveats, pool, "%s%s%s", text_list_join(&names, pool, ", "),
                      names.count ? ": " : "", json_object_iter_key(at));
    }
    return caveats;
}
