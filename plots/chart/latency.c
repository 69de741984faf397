#include "plots/chart/latency.h"

#include "plots/chart/chart.h"
#include "reports/base/text.h"

const char *latency_unit_shown(enum latency_unit wish, bool any_seconds)
{
    return wish == LATENCY_IN_NS || (wish == LATENCY_AS_MEASURED && any_seconds) ? "ns" : "cycles";
}

double latency_factor(const struct result *result, const char *from, const char *to)
{
    if (strcmp(from, to) == 0)
        return 1;
    double cycle_ns = levels_nanoseconds(result, 1);
    return (strcmp(from, "s") == 0 ? 1e9 : cycle_ns) / (strcmp(to, "ns") == 0 ? 1 : cycle_ns);
}

bool unit_is_duration(const char *unit)
{
    return strcmp(unit, "cycles") == 0 || strcmp(unit, "s") == 0;
}

static bool is_latency(const struct metric *metric)
{
    return strcmp(metric->name, "latency") == 0 && unit_is_duration(metric->unit);
}

static bool lacks_clock_for(const struct result *result, const char *unit)
{
    bool lacks = false;
    for (const struct finding *each = result->findings;
         each < result->findings + result->finding_count; each++)
        lacks |= each->traits.role == FINDING_LATENCY && unit_is_duration(each->unit) &&
                 !isnan(each->estimate.value) && isnan(latency_factor(result, each->unit, unit));
    for (const struct probe_result *probe = result->probes;
         probe < result->probes + result->probe_count; probe++)
        for (size_t i = 0; i < probe->series_count; i++)
            lacks |= is_latency(&probe->series[i].metric) &&
                     isnan(latency_factor(result, probe->series[i].metric.unit, unit));
    return lacks;
}

bool latency_check(const struct result *results, size_t count, enum latency_unit wish,
                   struct failure *failure)
{
    for (size_t run = 0; wish != LATENCY_AS_MEASURED && run < count; run++)
        if (lacks_clock_for(&results[run], latency_unit_names[wish]))
            return FAIL(failure,
                        "run %zu has no measured clock, so its latencies cannot be given in %s",
                        run + 1, latency_unit_names[wish]);
    return true;
}

/* Whether any run has this metric of this probe in the other of cycles and seconds. */
static bool units_are_mixed(const struct result *results, size_t count, const char *name,
                            const struct metric *metric)
{
    for (size_t run = 0; run < count; run++) {
        const struct probe_result *probe = result_probe(&results[run], name);
        for (size_t i = 0; probe && i < probe->series_count; i++) {
            const struct metric *other = &probe->series[i].metric;
            if (strcmp(other->name, metric->name) == 0 && unit_is_duration(other->unit) &&
                strcmp(other->unit, metric->unit) != 0 && series_has_value(&probe->series[i]))
                return true;
        }
    }
    return false;
}

static void scale_series(struct series *series, double factor, const char *unit, struct pool *pool)
{
    struct point *points = pool_alloc(pool, series->point_count + 1, sizeof *points);
    for (size_t i = 0; i < series->point_count; i++) {
        points[i] = series->points[i];
        points[i].y = estimate_scaled(points[i].y, factor);
    }
    series->points = points;
    series->limit.value *= factor;
    series->metric.unit = unit;
}

const struct probe_result *latency_convert(const struct result *results, size_t count, size_t run,
                                           const struct probe_result *probe, enum latency_unit wish,
                                           struct pool *pool)
{
    struct probe_result *copy = probe_result_copy(probe, pool);
    for (size_t i = 0; i < copy->series_count; i++) {
        const struct metric *metric = &probe->series[i].metric;
        bool asked =
            is_latency(metric) && (wish != LATENCY_AS_MEASURED || strcmp(metric->unit, "s") == 0);
        if (!asked && !(unit_is_duration(metric->unit) &&
                        units_are_mixed(results, count, probe->name, metric)))
            continue;
        const char *unit = latency_unit_shown(wish, true);
        double factor = latency_factor(&results[run], metric->unit, unit);
        if (isnan(factor))
            continue;
        scale_series(&copy->series[i], factor, unit, pool);
        /* Marks are in the unit of the first metric. */
        for (size_t k = 0; i == 0 && k < copy->mark_count; k++)
            copy->marks[k].y *= factor;
    }
    return copy;
}
