#include "plots/chart/chart.h"

#include "reports/result/names.h"

#include <stdlib.h>
#include <string.h>

/* More curves than this are split over panels, where their parameters or runs allow. */
enum { ROOMY_PANEL_CURVES = 6 };

/* A set of parameters, named by those of them that differ within the chart. */
struct variant {
    const json_t *params;
    size_t last_run;
    const char *name;
    const char *head, *tail; /* the first parameter that differs, and the others */
};

static bool same_value(const json_t *one, const json_t *other)
{
    return one == other || json_equal(one, other);
}

static bool param_varies(const struct chart *chart, const char *param, const json_t *value)
{
    for (size_t i = 0; i < chart->curve_count; i++)
        if (!same_value(json_object_get(chart->curves[i].series->params, param), value))
            return true;
    return false;
}

static struct variant name_variant(struct chart *chart, const struct chart_curve *curve,
                                   size_t number, struct pool *pool)
{
    struct text_list varying = {0};
    struct text_list fixed = {0};
    const char *param;
    json_t *value;
    json_object_foreach(curve->series->params, param, value)
        text_list_add(param_varies(chart, param, value) ? &varying : &fixed, pool, "%s",
                      name_of_param(curve->probe, param, value, pool));
    chart->fixed = text_list_join(&fixed, pool, ", ");
    if (!varying.count)
        text_list_add(&varying, pool, "series %zu", number);
    struct text_list tail = {varying.items + 1, varying.count - 1};
    return (struct variant){curve->series->params, curve->run, text_list_join(&varying, pool, ", "),
                            varying.items[0], text_list_join(&tail, pool, ", ")};
}

/* Returns the number of variants, or 0 if there are too many. */
static size_t find_variants(struct chart *chart, struct variant *variants, struct pool *pool)
{
    size_t count = 0;
    for (struct chart_curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        size_t i = 0;
        while (i < count && (variants[i].last_run == curve->run ||
                             !same_value(variants[i].params, curve->series->params)))
            i++;
        if (i == CHART_MAX_SERIES)
            return 0;
        if (i == count)
            variants[count++] = name_variant(chart, curve, i + 1, pool);
        variants[i].last_run = curve->run;
        curve->variant = i;
    }
    return count;
}

static size_t index_in(struct text_list *list, const char *text, struct pool *pool)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return i;
    text_list_add(list, pool, "%s", text);
    return list->count - 1;
}

/* Whether the first parameter groups the variants into panels of several curves. */
static bool splits_by_head(const struct variant *variants, size_t count, struct pool *pool)
{
    struct text_list heads = {0};
    for (size_t i = 0; i < count; i++) {
        if (!*variants[i].tail)
            return false;
        index_in(&heads, variants[i].head, pool);
    }
    return count > ROOMY_PANEL_CURVES && 2 * heads.count <= count;
}

static int compare_curves(const void *one, const void *other)
{
    const struct chart_curve *left = one;
    const struct chart_curve *right = other;
    if (left->panel != right->panel)
        return left->panel < right->panel ? -1 : 1;
    if (left->run != right->run)
        return left->run < right->run ? -1 : 1;
    return (left->variant > right->variant) - (left->variant < right->variant);
}

bool chart_arrange(struct chart *chart, const struct overlay *overlay, struct pool *pool,
                   struct failure *failure)
{
    struct variant variants[CHART_MAX_SERIES];
    size_t count = find_variants(chart, variants, pool);
    if (!count)
        return FAIL(failure, "%s has more than %d different series, too many to draw",
                    chart->probe->name, CHART_MAX_SERIES);
    bool several = overlay->count > 1;
    bool by_head = !several && splits_by_head(variants, count, pool);
    /* Bars have only their colour to tell runs apart, and none left for the series. */
    bool crowded = chart->figure == FIGURE_BARS || count * overlay->count > ROOMY_PANEL_CURVES;
    struct text_list tails = {0};
    for (struct chart_curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        const struct variant *variant = &variants[curve->variant];
        const char *run = overlay->names[curve->run];
        const char *panel = "";
        curve->title = count > 1 ? variant->name : "";
        curve->colour = curve->shape = curve->variant + 1;
        if (chart->figure == FIGURE_MAP) {
            panel = several ? run : "";
            curve->title = count > 1 ? variant->name : chart->fixed;
        } else if (chart->figure == FIGURE_SCATTER && several && count > 1) {
            panel = run;
        } else if (by_head) {
            panel = variant->head;
            curve->title = variant->tail;
            curve->colour = curve->shape = index_in(&tails, variant->tail, pool) + 1;
        } else if (several && (crowded || count == 1)) {
            panel = curve->title;
            curve->title = run;
            curve->colour = curve->shape = curve->run + 1;
        } else if (several) {
            curve->title = pool_printf(pool, "%s: %s", run, variant->name);
            curve->colour = curve->run + 1;
            curve->shape = curve->variant * overlay->count + curve->run + 1;
        }
        curve->panel = index_in(&chart->panels, panel, pool);
    }
    qsort(chart->curves, chart->curve_count, sizeof *chart->curves, compare_curves);
    return true;
}
