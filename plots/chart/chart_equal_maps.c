#include "plots/chart/chart.h"

enum { SAME_PERCENT = 3, MOST_NAMED_RUNS = 3 };

static bool same_curve(const struct chart *chart, const struct chart_curve *one,
                       const struct chart_curve *other)
{
    if (one->variant != other->variant || one->series->point_count != other->series->point_count)
        return false;
    for (size_t i = 0; i < one->series->point_count; i++) {
        const struct point *left = &one->series->points[i];
        const struct point *right = &other->series->points[i];
        bool same_place =
            chart->probe->x.scale == SCALE_CATEGORY
                ? chart_position(chart, one, left->x) == chart_position(chart, other, right->x)
                : left->x == right->x;
        if (!same_place || isnan(left->y.value) != isnan(right->y.value) ||
            point_has_failed(left) != point_has_failed(right) ||
            fabs(right->y.value - left->y.value) > SAME_PERCENT / 100.0 * fabs(left->y.value))
            return false;
    }
    return true;
}

static bool same_map(const struct chart *chart, struct curve_range one, struct curve_range other)
{
    if (one.end - one.first != other.end - other.first)
        return false;
    for (size_t i = 0; i < one.end - one.first; i++)
        if (!same_curve(chart, &chart->curves[one.first + i], &chart->curves[other.first + i]))
            return false;
    return true;
}

static const char *title_of(const struct text_list *names, size_t run_count, struct pool *pool)
{
    if (names->count < 2)
        return names->count ? names->items[0] : "";
    const char *who = names->count <= MOST_NAMED_RUNS || names->count < run_count
                          ? text_list_join(names, pool, " = ")
                          : pool_printf(pool, "All %zu runs", run_count);
    return pool_printf(pool, "%s, within %d%%", who, SAME_PERCENT);
}

const char **chart_merge_equal_maps(struct chart *chart, const struct overlay *overlay,
                                    struct pool *pool)
{
    struct curve_range maps[CHART_MAX_RUNS] = {0};
    struct text_list names[CHART_MAX_RUNS] = {0};
    for (size_t i = 0; i < chart->curve_count; i++) {
        struct curve_range *map = &maps[chart->curves[i].run];
        *map = (struct curve_range){map->end ? map->first : i, i + 1};
    }
    for (size_t run = 0; run < overlay->count; run++) {
        size_t like = 0;
        while (like < run && !(names[like].count && same_map(chart, maps[like], maps[run])))
            like++;
        text_list_add(&names[like], pool, "%s", overlay->names[run]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < chart->curve_count; i++)
        if (names[chart->curves[i].run].count)
            chart->curves[kept++] = chart->curves[i];
    chart->curve_count = kept;
    const char **titles = pool_alloc(pool, overlay->count, sizeof *titles);
    for (size_t run = 0; run < overlay->count; run++)
        titles[run] = title_of(&names[run], overlay->count, pool);
    return titles;
}
