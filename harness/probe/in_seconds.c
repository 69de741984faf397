#include "harness/probe/in_seconds.h"

#include "harness/probe/analysis.h"

#include <string.h>

static const char *unit_in_seconds(const char *unit)
{
    return unit && strcmp(unit, "cycles") == 0 ? "s" : unit;
}

static bool is_per_cycle(const char *unit)
{
    return strstr(unit, "/cycle") != NULL;
}

static void convert_metrics(const struct probe *probe, struct probe *copy, struct pool *pool)
{
    size_t count = 0;
    for (const struct sample_metric *const *each = probe->metrics; *each; each++) {
        if (is_per_cycle((*each)->metric.unit))
            continue;
        copy->metrics[count] = *each;
        if (unit_in_seconds((*each)->metric.unit) != (*each)->metric.unit) {
            struct sample_metric *converted = pool_alloc(pool, 1, sizeof *converted);
            *converted = **each;
            converted->metric.unit = "s";
            copy->metrics[count] = converted;
        }
        count++;
    }
    if (count == 0)
        copy->metrics[count++] = &metric_bandwidth;
    copy->metrics[count] = NULL;
}

const struct probe *probe_in_seconds(const struct probe *probe, struct pool *pool)
{
    struct probe *copy = pool_alloc(pool, 1, sizeof *copy);
    *copy = *probe;
    convert_metrics(probe, copy, pool);
    struct finding_spec *kept = copy->findings;
    for (const struct finding_spec *spec = probe->findings; spec->id; spec++) {
        if (spec->counts_cycles || is_per_cycle(analysis_metric(probe, spec, pool).unit))
            continue;
        *kept = *spec;
        kept++->unit = unit_in_seconds(spec->unit);
    }
    *kept = (struct finding_spec){0};
    return copy;
}
