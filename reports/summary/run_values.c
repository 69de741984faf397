#include "reports/summary/run_values.h"

#include "reports/base/text.h"

static json_t *kept(json_t *value, struct pool *pool)
{
    return value ? pool_keep(pool, json_incref(value)) : NULL;
}

static struct finding finding_copy(struct finding finding, struct pool *pool)
{
    const char **texts[] = {
        &finding.id,     &finding.probe,  &finding.title, &finding.advice,
        &finding.reason, &finding.remark, &finding.unit,  &finding.traits.level.name};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_copy(pool, *texts[i]);
    finding.traits.bound = (struct health_bound){0};
    finding.run_values = NULL;
    finding.run_value_count = 0;
    return finding;
}

static struct series series_copy(const struct series *series, struct pool *pool)
{
    struct point *points = pool_alloc(pool, series->point_count, sizeof *points);
    for (size_t i = 0; i < series->point_count; i++)
        points[i] = (struct point){series->points[i].x, series->points[i].y,
                                   text_copy(pool, series->points[i].reason)};
    struct metric metric = {text_copy(pool, series->metric.name),
                            text_copy(pool, series->metric.unit), series->metric.better};
    return (struct series){kept(series->params, pool), metric, series->limit, points,
                           series->point_count};
}

static struct probe_result probe_copy(const struct probe_result *probe, struct pool *pool)
{
    struct probe_result copy = {0};
    for (size_t i = 0; i < probe->series_count; i++)
        *POOL_APPEND(pool, copy.series, copy.series_count) = series_copy(&probe->series[i], pool);
    for (size_t i = 0; i < probe->mark_count; i++) {
        const struct mark *mark = &probe->marks[i];
        *POOL_APPEND(pool, copy.marks, copy.mark_count) =
            (struct mark){text_copy(pool, mark->label), mark->x, mark->y, kept(mark->params, pool)};
    }
    return copy;
}

struct result run_values_copy(const struct result *run, struct pool *pool)
{
    struct result copy = {.tool = kept(run->tool, pool), .device = kept(run->device, pool)};
    for (size_t i = 0; i < run->probe_count; i++)
        *POOL_APPEND(pool, copy.probes, copy.probe_count) = probe_copy(&run->probes[i], pool);
    for (size_t i = 0; i < run->finding_count; i++)
        *POOL_APPEND(pool, copy.findings, copy.finding_count) =
            finding_copy(run->findings[i], pool);
    return copy;
}
