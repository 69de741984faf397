#include "plots/chart/chart.h"

#include <math.h>
#include <string.h>

static bool has_first_metric(const struct probe_result *probe, const struct series *series)
{
    return strcmp(series->metric.name, probe->series[0].metric.name) == 0;
}

/* The series of the probe's second metric that has the same parameters, or NULL. */
static const struct series *partner_of(const struct probe_result *probe,
                                       const struct series *series, const struct metric *second)
{
    for (const struct series *other = probe->series; other < probe->series + probe->series_count;
         other++)
        if (strcmp(other->metric.name, second->name) == 0 &&
            (other->params == series->params || json_equal(other->params, series->params)))
            return other;
    return NULL;
}

/* The points of `series`, each with its partner's value as x. Both rise in the probe's x. */
static struct series against(const struct series *series, const struct series *partner,
                             struct pool *pool)
{
    struct series paired = {
        .params = series->params, .metric = series->metric, .limit = partner->limit};
    const struct point *other = partner->points;
    const struct point *end = partner->points + partner->point_count;
    for (size_t i = 0; i < series->point_count; i++) {
        struct point point = series->points[i];
        while (other < end && other->x < point.x)
            other++;
        if (other == end || other->x != point.x || isnan(other->y.value))
            continue;
        point.x = other->y.value;
        point.reason = point.reason ? point.reason : other->reason;
        *POOL_APPEND(pool, paired.points, paired.point_count) = point;
    }
    return paired;
}

const struct probe_result *tradeoff_pair_metrics(const struct probe_result *probe,
                                                 struct pool *pool)
{
    const struct metric *second = NULL;
    for (size_t i = 0; !second && i < probe->series_count; i++)
        second = has_first_metric(probe, &probe->series[i]) ? NULL : &probe->series[i].metric;

    struct probe_result *paired = pool_alloc(pool, 1, sizeof *paired);
    *paired = *probe;
    paired->series = NULL;
    paired->series_count = 0;
    bool has_value = false;
    for (size_t i = 0; second && i < probe->series_count; i++) {
        const struct series *series = &probe->series[i];
        const struct series *partner = partner_of(probe, series, second);
        if (!has_first_metric(probe, series) || !partner)
            continue;
        struct series *added = POOL_APPEND(pool, paired->series, paired->series_count);
        *added = against(series, partner, pool);
        has_value |= series_has_value(added);
    }
    if (has_value) {
        paired->x = (struct axis){.name = second->name, .unit = second->unit};
        return paired;
    }
    /* With nothing to pair, each metric is drawn against the probe's own x, which no mark is on. */
    *paired = *probe;
    paired->figure = FIGURE_LINES;
    paired->mark_count = 0;
    return paired;
}
