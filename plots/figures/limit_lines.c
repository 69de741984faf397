#include "plots/figures/limit_lines.h"

#include "plots/figures/captions.h"

#include <string.h>

/* Limits that follow from a measured clock differ in their last digits. */
static bool same_limit(struct limit one, struct limit other)
{
    return one.nominal == other.nominal && fabs(one.value - other.value) <= 0.003 * one.value;
}

/* A limit takes the colour of its curve, or grey if curves of several colours share it. */
static size_t colour_of(const struct chart *chart, const struct chart_curve *curve)
{
    for (size_t i = 0; i < chart->curve_count; i++)
        if (chart->curves[i].colour != curve->colour &&
            same_limit(curve->series->limit, chart->curves[i].series->limit))
            return 0;
    return chart->curve_count > 1 ? curve->colour : 0;
}

static const char *style_in(size_t colour, struct pool *pool)
{
    return pool_printf(pool, "linecolor rgb colour(%zu) linewidth 0.7 dashtype (12, 6)", colour);
}

/* The limit of such a series is DRAM's, and points that a cache served may lie beyond it. */
static bool reaches_dram(const struct series *series)
{
    for (size_t i = 0; i < series->point_count; i++)
        if (strcmp(text_or(fact_text(series->points[i].facts, "served_by"), ""), "dram") == 0)
            return true;
    return false;
}

struct limit_lines limit_lines_of(const struct chart *chart, struct curve_range curves,
                                  struct pool *pool)
{
    struct limit_lines limits = {.unit = chart->figure == FIGURE_TRADEOFF ? chart->probe->x.unit
                                                                          : chart->metric->unit};
    for (size_t i = curves.first; i < curves.end; i++) {
        const struct series *series = chart->curves[i].series;
        size_t earlier = curves.first;
        while (earlier < i && !same_limit(chart->curves[earlier].series->limit, series->limit))
            earlier++;
        if (earlier < i || !(series->limit.value > 0))
            continue;
        const char *name = pool_printf(pool, "%s%slimit", series->limit.nominal ? "nominal " : "",
                                       reaches_dram(series) ? "DRAM " : "");
        *POOL_APPEND(pool, limits.items, limits.count) =
            (struct limit_line){series->limit.value, name,
                                pool_printf(pool, "%s, %s", name,
                                            caption_round(pool, series->limit.value, limits.unit)),
                                style_in(colour_of(chart, &chart->curves[i]), pool)};
    }
    return limits;
}

struct span limit_lines_span(const struct limit_lines *limits, struct span values)
{
    for (size_t i = 0; i < limits->count; i++)
        span_add(&values, limits->items[i].value);
    return values;
}

static struct key key_entries(const struct limit_lines *limits, const struct chart_figure *figure)
{
    struct pool *pool = figure->pool;
    struct key key = {0};
    if (limits->count > MAX_NAMED_LIMITS)
        key_add(&key,
                (struct key_entry){"limits", pool_printf(pool, "lines %s", style_in(0, pool))},
                pool);
    for (size_t i = 0; limits->count <= MAX_NAMED_LIMITS && i < limits->count; i++)
        key_add(&key,
                (struct key_entry){
                    key_fit(limits->items[i].text, layout_key_room_em(&figure->layout), pool),
                    pool_printf(pool, "lines %s", limits->items[i].style)},
                pool);
    return key;
}

void limit_lines_add_to_key(const struct limit_lines *limits, struct chart_figure *figure)
{
    struct key key = key_entries(limits, figure);
    for (size_t i = 0; i < key.count; i++)
        key_add(&figure->layout.key, key.entries[i], figure->pool);
}

void limit_lines_add_key_entries(const struct limit_lines *limits,
                                 const struct chart_figure *figure, struct text_list *elements)
{
    struct key key = key_entries(limits, figure);
    for (size_t i = 0; figure->layout.panels.count == 1 && i < key.count; i++)
        text_list_add(elements, figure->pool, "keyentry with %s%s", key.entries[i].style,
                      figure_title(figure, key.entries[i].text));
}

void limit_lines_write_upright(const struct limit_lines *limits, double divisor, double rise_em,
                               struct chart_figure *figure)
{
    FILE *out = figure->script.out;
    fputs(figure->layout.panels.count > 1 ? "unset arrow\n" : "", out);
    for (size_t i = 0; i < limits->count; i++) {
        double x = limits->items[i].value / divisor;
        fprintf(
            out,
            "if (has_x(%.7g)) { set arrow from %.7g, graph 0 rto graph 0, %.2f nohead front %s }\n",
            x, x, 1 + rise_em / figure->layout.panel_height, limits->items[i].style);
    }
}
