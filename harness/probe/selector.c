#include "harness/probe/selector.h"

#include "harness/probe/values.h"

#include <math.h>
#include <string.h>

const char *selector_value(const char *selector, const char *name, struct pool *pool)
{
    const char *key = pool_printf(pool, " %s=", name);
    const char *term = strstr(pool_printf(pool, " %s", selector ? selector : ""), key);
    if (!term)
        return NULL;
    term += strlen(key);
    return pool_printf(pool, "%.*s", (int)strcspn(term, " "), term);
}

static double number_of(const char *text)
{
    struct failure ignored = {0};
    uint64_t number;
    return values_parse_number(text, &number, &ignored) ? (double)number : NAN;
}

static bool series_fits(const struct series *series, const char *selector, struct pool *pool)
{
    const char *name;
    json_t *value;
    json_object_foreach(series->params, name, value)
    {
        const char *wanted = selector_value(selector, name, pool);
        if (wanted && (json_is_string(value) ? strcmp(json_string_value(value), wanted) != 0
                                             : json_number_value(value) != number_of(wanted)))
            return false;
    }
    const char *metric = selector_value(selector, "metric", pool);
    return !metric || strcmp(metric, series->metric.name) == 0;
}

static const struct point *find_point(const struct axis *axis, const struct series *series,
                                      const char *wanted)
{
    if (!wanted)
        return series->point_count ? &series->points[series->point_count - 1] : NULL;
    for (size_t i = 0; i < axis->label_count; i++)
        if (strcmp(axis->labels[i], wanted) == 0)
            return series_point(series, (double)i);
    return series_point(series, number_of(wanted));
}

static const struct point *first_served_by(const struct series *series, double least_x,
                                           const char *level)
{
    for (size_t i = 0; i < series->point_count; i++) {
        const char *served_by = fact_text(series->points[i].facts, "served_by");
        if (series->points[i].x >= least_x && served_by && strcmp(served_by, level) == 0)
            return &series->points[i];
    }
    return NULL;
}

struct selected_point selector_find(const struct probe_result *probe, const char *selector)
{
    struct pool pool = {0};
    struct selected_point selection = {0};
    for (size_t i = 0; i < probe->series_count && !selection.series; i++)
        if (series_fits(&probe->series[i], selector, &pool))
            selection.series = &probe->series[i];
    const char *x = selector_value(selector, probe->x.name, &pool);
    const char *level = selector_value(selector, "served_by", &pool);
    if (selection.series)
        selection.point = level ? first_served_by(selection.series, x ? number_of(x) : 0, level)
                                : find_point(&probe->x, selection.series, x);
    pool_free(&pool);
    return selection;
}
