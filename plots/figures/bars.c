#include "plots/figures/chart_kinds.h"

#include "plots/parts/annotations.h"
#include "plots/parts/captions.h"

extern const char embedded_bars_gp[];

/* A bar is thick enough for its value, unless the panel would then be taller than a page. */
static const double BAR_EM = 1.1, GROUP_GAP_EM = 0.6, MOST_HEIGHT_EM = 48;

struct bars {
    struct chart_figure *figure;
    struct text_list groups; /* the name of each slot */
    double per_group;
    bool marked;     /* each bar has its curve's marker at its foot */
    double value_em; /* the column of values, right of the panel */
    struct limit_lines limits;
    struct annotations annotations;
};

static double most_curves_in_a_panel(const struct chart *chart)
{
    double most = 0;
    for (size_t panel = 0; panel < chart->panels.count; panel++) {
        struct curve_range curves = chart_panel_curves(chart, panel);
        most = fmax(most, (double)(curves.end - curves.first));
    }
    return most;
}

static bool make_axes(struct bars *bars)
{
    struct chart_figure *figure = bars->figure;
    const struct metric *metric = figure->chart->metric;
    struct span values = limit_lines_span(&bars->limits, chart_y_values(figure->chart, true));
    span_add(&values, 0);
    figure->x = figure_slot_axis(figure);
    if (!axis_make_within((struct axis_request){metric->name, metric->unit, values},
                          figure->ranges.x, figure->pool, &figure->y, figure->failure))
        return false;
    bars->limits = limit_lines_in_range(&bars->limits, figure);
    if (values.least == 0 && (!figure->ranges.x.low.given || figure->ranges.x.low.value == 0))
        figure->y.range.least = bars->marked ? -0.05 * figure->y.range.most : 0;
    bars->value_em = fmax(axis_label_width_em(&figure->y), 2.2) + 0.6;
    return true;
}

static void lay_out(struct bars *bars)
{
    struct chart_figure *figure = bars->figure;
    const struct chart *chart = figure->chart;
    struct figure_layout *layout = &figure->layout;
    double groups = (double)chart->slot_count;
    layout->x_title = figure->y.title;
    layout->y_title =
        chart->probe->x.scale == SCALE_CATEGORY && !chart->probe->x.title ? NULL : figure->x.title;
    layout->left = text_widest_em(&bars->groups) + 0.7;
    layout->right = bars->value_em + (chart->panels.count > 1 ? 0.8 : 0.4);
    layout->above = 0.4;
    layout->below = chart->panels.count > 1 ? 2.3 : 1.9;
    layout->least_width = 11;
    layout->least_height = fmax(groups * 1.2, 2.5);
    layout->wanted_height =
        fmax(fmin(groups * (bars->per_group * BAR_EM + GROUP_GAP_EM), MOST_HEIGHT_EM),
             layout->least_height);
    layout_fit(layout);
    figure_add_curves_to_key(figure, bars->marked ? "points" : "boxxyerror");
    layout_fit(layout);

    bars->annotations = annotate_bars(figure, &bars->limits);
    if (!bars->annotations.name_limits)
        limit_lines_add_to_key(&bars->limits, figure);
    layout->above = fmax(layout->above, bars->annotations.headroom_em);
    layout_fit(layout);
}

/* Of one bar, on an axis where the groups are 1 apart. */
static double thickness(const struct bars *bars)
{
    return BAR_EM / (bars->per_group * BAR_EM + GROUP_GAP_EM);
}

/* A range that a user gives holds for all panels. */
static void write_own_scale(struct chart_figure *figure, struct curve_range curves,
                            const struct limit_lines *limits)
{
    struct chart panel = *figure->chart;
    panel.curves += curves.first;
    panel.curve_count = curves.end - curves.first;
    double most =
        1.03 * limit_lines_span(limits, chart_y_values(&panel, true)).most / figure->y.divisor;
    if (figure->y.range.least < -0.06 * figure->y.range.most ||
        axis_range_is_given(figure->ranges.x) || !(most > 1e-30))
        return;
    fprintf(figure->script.out, "set xrange [%.4g:%.4g]; set xtics round_up(%.4g); has_x(x) = 1\n",
            most * figure->y.range.least / figure->y.range.most, most,
            most / fmax(2, figure->layout.panel_width / 4));
}

/* All panels have all groups, and an empty one would pass for a bar of zero. */
static void label_empty_groups(const struct chart_figure *figure, struct curve_range curves,
                               struct text_list *elements)
{
    const struct chart *chart = figure->chart;
    bool *has_point = pool_alloc(figure->pool, chart->slot_count, sizeof *has_point);
    for (const struct chart_curve *curve = chart->curves + curves.first;
         curve < chart->curves + curves.end; curve++)
        for (size_t i = 0; i < curve->series->point_count; i++)
            has_point[(size_t)chart_position(chart, curve, curve->series->points[i].x)] = true;
    for (size_t slot = 0; slot < chart->slot_count; slot++)
        if (!has_point[slot])
            text_list_add(elements, figure->pool,
                          "'+' every ::0::0 using (0.06):(%zu):('not measured') axes x2y1 with "
                          "labels left",
                          slot);
}

static void write_panel(const struct bars *bars, size_t panel)
{
    struct chart_figure *figure = bars->figure;
    const struct chart *chart = figure->chart;
    struct pool *pool = figure->pool;
    struct curve_range curves = chart_panel_curves(chart, panel);
    struct limit_lines all_limits = limit_lines_of(chart, curves, pool);
    struct limit_lines limits = limit_lines_in_range(&all_limits, figure);
    layout_panel(&figure->layout, panel, &figure->script);
    if (chart->own_scales)
        write_own_scale(figure, curves, &limits);
    limit_lines_write_upright(&limits, figure->y.divisor, bars->annotations.limits_rise_em, figure);
    fprintf(figure->script.out, "row(group, c) = group + (c - %.1f)*thickness\n",
            (double)(curves.first + curves.end - 1) / 2);

    struct text_list elements = {0};
    const char *each =
        pool_printf(pool, "for [c = %zu:%zu] data index c", curves.first, curves.end - 1);
    static const char bar[] =
        "using ($2/2):(row($1, c)):(abs($2)/2):(0.42*thickness) with boxxyerror";
    static const char marker[] = "using (0.02):(row($1, c)) axes x2y1 with points";
    if (bars->marked)
        text_list_add(&elements, pool, "%s %s linestyle style[c + 1]", each, bar);
    /* Each curve gets its own element of the plot command, to carry its title in the key. */
    for (size_t i = curves.first; i < curves.end; i++) {
        text_list_add(&elements, pool, "c = %zu, data index c %s linestyle %zu%s", i,
                      bars->marked ? marker : bar, figure_style(&chart->curves[i]),
                      figure_title(figure, chart->curves[i].title));
        if (!bars->annotations.name_limits)
            limit_lines_add_key_entries(&limits, figure, i, &elements);
    }
    text_list_add(&elements, pool,
                  "%s using ($4 > $3 ? $2 : NaN):(row($1, c)):3:4 with xerrorbars pointtype -1 "
                  "linewidth 0.6 linecolor rgb 0x888888",
                  each);
    /* The values stand in a column of their own, where they cross no limit or interval. */
    if (figure->layout.panel_height / (double)chart->slot_count * thickness(bars) > 0.95)
        text_list_add(&elements, pool,
                      "%s using (1):(row($1, c)):(strcol(2) eq 'NaN' ? 'none' : digits($2)) axes "
                      "x2y1 with labels right offset screen screen_x(%.1f), 0",
                      each, bars->value_em);
    label_empty_groups(figure, curves, &elements);
    figure_add_failed_points(figure, curves, "($5 > 0 ? $2 : NaN):(row($1, c))", &elements);
    figure_write_plot(figure, &elements);
}

const char *bars_script(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    const struct figure_layout *layout = &figure->layout;
    struct pool *pool = figure->pool;
    struct bars bars = {
        .figure = figure,
        .per_group = most_curves_in_a_panel(chart),
        .limits = limit_lines_of(chart, (struct curve_range){0, chart->curve_count}, pool)};
    bars.marked = bars.per_group > 3; /* only the first three colours differ enough in grey */
    for (size_t i = 0; i < chart->slot_count; i++)
        text_list_add(&bars.groups, pool, "%s",
                      text_fit(pool, chart->slots[i].label, layout_width_em(layout->look) * 0.45));
    if (!make_axes(&bars))
        return NULL;
    lay_out(&bars);

    struct script *script = &figure->script;
    script_open(script, chart->name, layout->canvas, pool);
    axis_write_range(&figure->y, "x", script);
    fprintf(script->out, "set yrange [%g:-0.5]\n", figure->x.range.most);
    figure_write_range_lookup(figure, "2:1");
    axis_write_ticks(&figure->y, "x", layout->panel_width, layout->width, script);
    script_texts(script, "groups", &bars.groups);
    script_number(script, "thickness", thickness(&bars));
    fputs(embedded_bars_gp, script->out);
    figure_write_styles(figure);
    annotations_write(&bars.annotations, script);
    layout_begin(layout, script);
    for (size_t panel = 0; panel < chart->panels.count; panel++)
        write_panel(&bars, panel);
    layout_end(layout, script);
    return script_close(script, "");
}
