#include "plots/chart/charts.h"

#include "plots/chart/arrange.h"
#include "plots/chart/latency.h"
#include "reports/base/escape.h"
#include "reports/result/identity.h"

#include <math.h>
#include <string.h>

static bool has_first_metric(const struct probe_result *probe, const struct series *series)
{
    return strcmp(series->metric.name, probe->series[0].metric.name) == 0;
}

/* The series of another metric that has the same parameters, or NULL. */
static const struct series *partner_of(const struct probe_result *probe,
                                       const struct series *series, const struct metric *metric)
{
    for (const struct series *other = probe->series; other < probe->series + probe->series_count;
         other++)
        if (strcmp(other->metric.name, metric->name) == 0 &&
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

/* A FIGURE_TRADEOFF probe as it is drawn: only its first metric, with the second's values as x.
 * Points keep their order, so x need not rise, and each series' limit is the one of x. */
static const struct probe_result *tradeoff_pair_metrics(const struct probe_result *probe,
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

/* Numbers below 1e100 keep the arithmetic on an axis's range finite. */
static bool is_drawable(const struct series *series)
{
    double largest = fabs(series->limit.value);
    for (const struct point *point = series->points; point < series->points + series->point_count;
         point++)
        largest = fmax(fmax(largest, fmax(fabs(point->x), fabs(point->y.value))),
                       fmax(fabs(point->y.low), fabs(point->y.high)));
    return largest < 1e100;
}

static bool same_metric(const struct metric *one, const struct metric *other)
{
    return strcmp(one->name, other->name) == 0 && strcmp(one->unit, other->unit) == 0;
}

static bool same_axis(const struct axis *one, const struct axis *other)
{
    return strcmp(one->name, other->name) == 0 && strcmp(one->unit, other->unit) == 0 &&
           (one->scale == SCALE_CATEGORY) == (other->scale == SCALE_CATEGORY);
}

static struct chart *chart_for(struct charts *charts, const struct probe_result *probe,
                               const struct metric *metric, struct pool *pool)
{
    for (struct chart *chart = charts->items; chart < charts->items + charts->count; chart++)
        if (strcmp(chart->probe->name, probe->name) == 0 && same_metric(chart->metric, metric) &&
            same_axis(&chart->probe->x, &probe->x))
            return chart;
    struct chart *chart = POOL_APPEND(pool, charts->items, charts->count);
    *chart = (struct chart){.probe = probe,
                            .metric = metric,
                            .first_metric = same_metric(metric, &probe->series[0].metric),
                            .repeats = true};
    return chart;
}

static bool is_rate_of_bytes(const char *unit)
{
    return strncmp(unit, "B/", 2) == 0;
}

/* Whether a series is one of its probe's first metric in a second unit: a rate of bytes as another,
 * or a rate of bytes as the time that x bytes take, or the reverse. */
static bool repeats_first_metric(const struct probe_result *probe, const struct series *series)
{
    const struct series *first = partner_of(probe, series, &probe->series[0].metric);
    if (!first || !series_has_value(first) || strcmp(first->metric.unit, series->metric.unit) == 0)
        return false;
    /* A limit that only this series has is worth a figure. */
    if (series->limit.value > 0 && !(first->limit.value > 0))
        return false;
    bool first_is_rate = is_rate_of_bytes(first->metric.unit);
    if (first_is_rate == is_rate_of_bytes(series->metric.unit))
        return first_is_rate;
    const char *other = (first_is_rate ? series : first)->metric.unit;
    return strcmp(probe->x.unit, "B") == 0 && (unit_is_duration(other) || strcmp(other, "ns") == 0);
}

static bool add_probe(struct charts *charts, size_t run, const struct probe_result *probe,
                      struct pool *pool, struct failure *failure)
{
    if (probe->series_count > CHART_MAX_SERIES)
        return FAIL(failure, "%s has more than %d series, too many to draw", probe->name,
                    CHART_MAX_SERIES);
    if (probe->figure == FIGURE_TRADEOFF)
        probe = tradeoff_pair_metrics(probe, pool);
    for (size_t i = 0; i < probe->series_count; i++) {
        const struct series *series = &probe->series[i];
        if (!series_has_value(series))
            continue;
        if (!is_drawable(series))
            return FAIL(failure, "%s has a number of 1e100 or more, too large to draw",
                        probe->name);
        struct chart *chart = chart_for(charts, probe, &series->metric, pool);
        if (chart->first_metric && chart->y_axis == Y_AXIS_AUTO)
            chart->y_axis = probe->y_axis;
        chart->repeats &= repeats_first_metric(probe, series);
        chart->point_count += series->point_count;
        if (chart->point_count > CHART_MAX_POINTS)
            return FAIL(failure, "%s has more than %d points, too many to draw", probe->name,
                        CHART_MAX_POINTS);
        *POOL_APPEND(pool, chart->curves, chart->curve_count) =
            (struct chart_curve){.run = run, .probe = probe, .series = series};
    }
    return charts->count <= CHART_MAX_COUNT ||
           FAIL(failure, "the results make more than %d figures", CHART_MAX_COUNT);
}

/* Names that differ only in case clash too, because some file systems ignore case. */
static bool name_is_taken(const struct charts *charts, size_t before, const char *name)
{
    for (size_t i = 0; i < before; i++)
        if (strcasecmp(charts->items[i].name, name) == 0)
            return true;
    return strcasecmp(name, "hierarchy") == 0 || strcasecmp(name, "roofline") == 0;
}

static const char *file_name(const struct charts *charts, size_t index, struct pool *pool)
{
    const struct chart *chart = &charts->items[index];
    const char *name = chart->probe->name;
    if (!chart->first_metric)
        name = pool_printf(pool, "%s-%s", name, chart->metric->name);
    name = escape_file_name(pool, name);
    while (name_is_taken(charts, index, name))
        name = pool_printf(pool, "%s-%zu", name, index + 1);
    return name;
}

void charts_drop_repeats(struct charts *charts)
{
    size_t kept = 0;
    for (size_t i = 0; i < charts->count; i++)
        if (!charts->items[i].repeats)
            charts->items[kept++] = charts->items[i];
    charts->count = kept;
}

bool charts_find(const struct overlay *overlay, struct pool *pool, struct charts *charts,
                 struct failure *failure)
{
    *charts = (struct charts){0};
    for (size_t run = 0; run < overlay->count; run++)
        for (size_t i = 0; i < overlay->results[run].probe_count; i++)
            if (!add_probe(charts, run,
                           latency_convert(overlay->results, overlay->count, run,
                                           &overlay->results[run].probes[i], overlay->latency,
                                           pool),
                           pool, failure))
                return false;
    for (size_t i = 0; i < charts->count; i++) {
        struct chart *chart = &charts->items[i];
        chart->name = file_name(charts, i, pool);
        /* A CPU keeps one point of a GPU's sweep, which only repeats its finding. */
        chart->repeats |=
            chart->point_count == chart->curve_count && chart->curve_count <= overlay->count &&
            identity_is_cpu(&overlay->results[chart->curves[0].run]) && !chart->probe->settings;
        chart_find_slots(chart, pool);
        if (!chart_arrange(chart, overlay, pool, failure))
            return false;
    }
    return true;
}
