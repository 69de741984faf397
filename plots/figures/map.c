#include "plots/figures/chart_kinds.h"

#include "plots/parts/captions.h"

extern const char embedded_map_gp[], embedded_palette_gp[];

static const double ROW_EM = 1.5, MOST_HEIGHT_EM = 30;
/* A map too wide for its values to be read is cut into bands, one below the other. */
enum { MAX_BANDS = 3, MOST_NAMED_COLUMNS = 8 };

struct map {
    struct chart_figure *figure;
    struct text_list rows; /* the name of each variant that any run has */
    size_t bands, band_columns;
    bool with_values, decimals;
    bool with_colour_box;
};

/* Whether writing any value with this many decimals would change it by more than 6%. */
static bool rounding_misleads(const struct chart_figure *figure, int decimals)
{
    for (size_t i = 0; i < figure->chart->curve_count; i++) {
        const struct series *series = figure->chart->curves[i].series;
        for (size_t k = 0; k < series->point_count; k++) {
            double value = series->points[k].y.value / figure->y.divisor * pow(10, decimals);
            if (fabs(value - round(value)) > 0.06 * fabs(value))
                return true;
        }
    }
    return false;
}

/* How wide a cell must be to hold any of the values, as map.gp writes them. */
static double cell_width_em(struct span values, double divisor, bool decimals)
{
    double most = fmax(fabs(values.most), fabs(values.least)) / divisor;
    double digits = fmax(decimals ? 2.5 : 1, floor(log10(most + 0.5)) + 1) + (values.least < 0);
    return 0.15 + DIGIT_EM * digits;
}

static struct text_list row_names(const struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct text_list names = {pool_alloc(figure->pool, CHART_MAX_SERIES, sizeof(char *)), 0};
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++) {
        names.items[curve->variant] =
            text_fit(figure->pool, curve->title, layout_width_em(figure->layout.look) * 0.35);
        names.count = curve->variant < names.count ? names.count : curve->variant + 1;
    }
    return names;
}

static void lay_out(struct map *map, struct span values)
{
    struct chart_figure *figure = map->figure;
    const struct chart *chart = figure->chart;
    struct figure_layout *layout = &figure->layout;
    double rows_em = ROW_EM * (double)map->rows.count;
    layout->x_title = chart->has_staged
                          ? pool_printf(figure->pool, "%s (* staged)", figure->x.title)
                          : figure->x.title;
    layout->left = text_widest_em(&map->rows) + 0.5;
    layout->right = 0.5;
    layout->above = 0.3;
    layout->below = 1.8;
    /* A few categories need no title, and their names need the room of the colour box. */
    map->with_colour_box = chart->probe->x.scale != SCALE_CATEGORY ||
                           chart->slot_count > MOST_NAMED_COLUMNS || rows_em > MOST_HEIGHT_EM ||
                           rounding_misleads(figure, 1);
    if (map->with_colour_box)
        layout->aside = axis_label_width_em(&figure->y) + COLOUR_BOX_EM;
    else
        layout->x_title = figure->y.title;
    layout->least_width = layout->least_height = INFINITY;
    if (chart->probe->figure == FIGURE_MATRIX)
        layout->least_width =
            cell_width_em(values, figure->y.divisor, true) * 1.25 * (double)chart->slot_count;
    layout->wanted_height = fmin(rows_em, MOST_HEIGHT_EM);
    layout_fit(layout);

    map->decimals = rounding_misleads(figure, 0);
    double bands = ceil(fmax(cell_width_em(values, figure->y.divisor, map->decimals) +
                                 (chart->has_staged ? DIGIT_EM : 0),
                             map->with_colour_box ? 0 : figure_slot_pitch_em(figure)) *
                        (double)chart->slot_count / layout->panel_width);
    map->with_values = (bands <= MAX_BANDS || !map->with_colour_box) && rows_em <= MOST_HEIGHT_EM &&
                       !rounding_misleads(figure, 1);
    map->bands = map->with_values ? smaller((size_t)bands, chart->slot_count) : 1;
    map->band_columns = (chart->slot_count + map->bands - 1) / map->bands;
    layout->panels = (struct text_list){0};
    for (size_t i = 0; i < chart->panels.count * map->bands; i++)
        text_list_add(&layout->panels, figure->pool, "%s",
                      i % map->bands ? "" : chart->panels.items[i / map->bands]);
    /* The colour box needs some height, and so does its title. */
    double least_em =
        !map->with_colour_box ? 0 : fmin(fmax(6, text_width_em(figure->y.title) - 3), 12);
    layout->wanted_height = fmax(layout->wanted_height, least_em / (double)layout->panels.count);
    layout_fit(layout);
}

static void write_names(const struct map *map)
{
    struct chart_figure *figure = map->figure;
    const struct chart *chart = figure->chart;
    struct text_list columns = {0};
    struct text_list curve_rows = {0};
    for (size_t i = 0; i < chart->slot_count; i++)
        text_list_add(&columns, figure->pool, "%s",
                      text_fit(figure->pool, chart->slots[i].label, 10));
    for (size_t i = 0; i < chart->curve_count; i++)
        text_list_add(&curve_rows, figure->pool, "%zu", chart->curves[i].variant);
    script_texts(&figure->script, "columns", &columns);
    script_texts(&figure->script, "rows", &map->rows);
    script_array(&figure->script, "row_of_curve", &curve_rows);
    /* Where cells are too small for all names, only some have one. */
    fprintf(figure->script.out, "column_step = %zu; row_step = %.0f; decimals = %d\n",
            figure_slot_stride(figure, figure->layout.panel_width / (double)map->band_columns),
            ceil(1.2 * (double)map->rows.count / figure->layout.panel_height), map->decimals);
}

static void write_panel(const struct map *map, size_t panel)
{
    struct chart_figure *figure = map->figure;
    const struct figure_layout *layout = &figure->layout;
    struct pool *pool = figure->pool;
    struct curve_range curves = chart_panel_curves(figure->chart, panel / map->bands);
    size_t left = panel % map->bands * map->band_columns;
    layout_panel(layout, panel, &figure->script);
    fputs(panel == 1 ? "unset colorbox; unset label 9998\n" : "", figure->script.out);
    fprintf(figure->script.out,
            "left = %zu; right = %zu; set xrange [left - 0.5:right + 0.5]\neval name_columns\n",
            left, left + map->band_columns - 1);

    double gap_em = map->with_values ? 0.05 : 0;
    const char *each = pool_printf(
        pool, "for [c = %zu:%zu] data index c using (shown($1, $2)):(row_of_curve[c + 1])",
        curves.first, curves.end - 1);
    struct text_list elements = {0};
    text_list_add(&elements, pool, "%s:(%.3f):(%.3f):2 with boxxyerror linecolor palette", each,
                  0.5 - gap_em * (double)map->band_columns / layout->panel_width,
                  0.5 - gap_em * (double)map->rows.count / layout->panel_height);
    if (map->with_values)
        text_list_add(
            &elements, pool,
            "%s:(cell($2)%s):(is_dark($2) ? 0xFFFFFF : 0) with labels textcolor rgb variable", each,
            figure->chart->has_staged ? ".($6 > 0 ? '*' : '')" : "");
    figure_add_failed_points(figure, curves, "($5 > 0 ? shown($1, $2) : NaN):(row_of_curve[c + 1])",
                             &elements);
    figure_write_plot(figure, &elements);
}

const char *map_script(struct chart_figure *figure)
{
    const struct metric *metric = figure->chart->metric;
    struct span values = chart_y_values(figure->chart, false);
    struct map map = {.figure = figure, .rows = row_names(figure)};
    figure->x = figure_slot_axis(figure);
    figure->y =
        axis_make((struct axis_request){metric->name, metric->unit, values,
                                        .log = values.most > 8 * values.least, .upright = true},
                  figure->pool);
    lay_out(&map, values);

    struct script *script = &figure->script;
    script_open(script, figure->chart->name, figure->layout.canvas, figure->pool);
    axis_write_range(&figure->y, "cb", script);
    fprintf(script->out, "set xrange [-0.5:%g]; set yrange [%zu - 0.5:-0.5]\n",
            figure->x.range.most, map.rows.count);
    figure_write_range_lookup(figure, "1:(0):2 linecolor palette");
    write_names(&map);
    fputs(embedded_palette_gp, script->out);
    fputs(embedded_map_gp, script->out);
    if (map.with_colour_box)
        figure_write_colour_box(figure);
    else
        fputs("unset colorbox\n", script->out);
    fputs(axis_is_log(&figure->y) ? "is_dark(v) = v > GPVAL_CB_MIN**0.4*GPVAL_CB_MAX**0.6\n"
                                  : "is_dark(v) = v > 0.4*GPVAL_CB_MIN + 0.6*GPVAL_CB_MAX\n",
          script->out);
    layout_begin(&figure->layout, script);
    for (size_t panel = 0; panel < figure->layout.panels.count; panel++)
        write_panel(&map, panel);
    layout_end(&figure->layout, script);
    return script_close(script, "");
}
