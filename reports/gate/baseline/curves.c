#include "reports/gate/baseline/curves.h"

#include "reports/result/identity.h"

void baseline_start_curves(struct probe_result *merged)
{
    for (size_t i = 0; i < merged->series_count; i++)
        for (size_t j = 0; j < merged->series[i].point_count; j++)
            merged->series[i].points[j].raw_count = 0;
}

static void add_series(struct pool *pool, struct series *merged, const struct series *series)
{
    size_t next = 0;
    for (size_t i = 0; i < merged->point_count; i++) {
        struct point *point = &merged->points[i];
        while (next < series->point_count && series->points[next].x < point->x)
            next++;
        if (next == series->point_count)
            return;
        const struct point *match = &series->points[next];
        if (match->x == point->x && point_is_sound(match)) {
            *POOL_APPEND(pool, point->raw, point->raw_count) = match->y.value;
            point->throttled |= match->throttled;
        }
    }
}

static const char *series_key(struct pool *pool, const struct series *series)
{
    return pool_printf(pool, "%s in %s%s", series->metric.name, series->metric.unit,
                       identity_values(pool, series->params, " "));
}

void baseline_add_curves(struct pool *pool, const struct probe_result *merged,
                         const struct probe_result *probe)
{
    struct pool scratch = {0};
    json_t *places = pool_keep(&scratch, json_object());
    for (size_t i = 0; i < probe->series_count; i++)
        json_object_set_new(places, series_key(&scratch, &probe->series[i]),
                            json_integer((json_int_t)i));
    for (size_t i = 0; i < merged->series_count; i++) {
        const json_t *place = json_object_get(places, series_key(&scratch, &merged->series[i]));
        if (place)
            add_series(pool, &merged->series[i], &probe->series[json_integer_value(place)]);
    }
    pool_free(&scratch);
}

void baseline_finish_curves(struct probe_result *merged)
{
    for (size_t i = 0; i < merged->series_count; i++)
        for (size_t j = 0; j < merged->series[i].point_count; j++) {
            struct point *point = &merged->series[i].points[j];
            if (point->raw_count == 0)
                continue;
            double median = statistics_median(point->raw, point->raw_count);
            point->y = (struct estimate){median, point->raw[0], point->raw[point->raw_count - 1],
                                         point->raw_count};
            point->reason = NULL;
            point->raw_count = 0;
        }
}
