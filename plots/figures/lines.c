#include "plots/figures/chart_kinds.h"

#include "plots/chart/machine.h"
#include "plots/parts/annotations.h"
#include "plots/parts/captions.h"

#include <string.h>

static const char BAND_FILL[] = "fillstyle solid noborder fillcolor rgb 0xE3F1E1";

/* The points that fit the cache, and those after them that are still faster than DRAM can be.
 * Empty unless the curve passes the limit and also reaches DRAM. Fast points up to `in_sm_x` are
 * left out, since an SM's own cache may serve them. */
static struct span cached_range(const struct series *series, double in_sm_x)
{
    struct span range = span_empty();
    bool passes = false;
    for (const struct point *point = series->points; point < series->points + series->point_count;
         point++) {
        bool above = series->limit.value > 0 && point->y.value > series->limit.value;
        if (point_is_served_by(point, "dram"))
            return passes ? range : span_empty();
        if (above && point->x <= in_sm_x)
            range = span_empty();
        else if (point_is_served_by(point, "cache") ||
                 (above && point_is_served_by(point, "cache and dram"))) {
            span_add(&range, point->x);
            passes |= above;
        }
    }
    return span_empty();
}

/* The size of an SM's largest storage; 0 if none is known. */
static double sm_storage_bytes(const struct machine *machine)
{
    double bytes = 0;
    for (const struct machine_box *box = machine->boxes; box < machine->boxes + machine->count;
         box++)
        for (size_t i = 0; box->place == PLACE_SM && i < box->sizes.count; i++)
            bytes = fmax(bytes, machine_first_finding(&box->sizes.items[i])->estimate.value);
    return bytes;
}

/* The one cache on the chip that has a size, or else "caches". */
static const char *cache_name(const struct machine *machine, struct pool *pool)
{
    const char *name = NULL;
    for (size_t i = 0; i < machine->count; i++)
        if (machine->boxes[i].place == PLACE_CHIP && machine->boxes[i].sizes.count)
            name = name ? "caches" : text_fit(pool, machine->boxes[i].name, 5);
    return name && sm_storage_bytes(machine) > 0 ? name : "caches";
}

/* The band ends where the first of the curves leaves the cache, so that it holds for all. */
static struct span band_of(const struct chart *chart, double in_sm_x)
{
    struct span band = {INFINITY, INFINITY};
    for (size_t i = 0; chart->figure == FIGURE_LINES && !chart->by_slot && i < chart->curve_count;
         i++) {
        struct span range = cached_range(chart->curves[i].series, in_sm_x);
        if (range.least <= range.most)
            band = (struct span){fmin(band.least, range.least), fmin(band.most, range.most)};
    }
    return band;
}

/* Where curves pass DRAM's limit because a cache serves them, that range of x is shaded. Adds this
 * band to the key, and returns the command that draws it, or NULL if the figure has none. */
static const char *add_cache_band(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct pool *pool = figure->pool;
    if (isinf(band_of(chart, 0).least))
        return NULL;
    struct machine machine = machine_of(figure->overlay, pool);
    double in_sm_x = strcmp(chart->probe->x.unit, "B") == 0 ? sm_storage_bytes(&machine) : 0;
    struct span band = band_of(chart, in_sm_x);
    if (!(band.least < band.most) || band.most < figure->x.range.least ||
        band.least > figure->x.range.most)
        return NULL;
    key_add(&figure->layout.key,
            (struct key_entry){pool_printf(pool, "served by %s", cache_name(&machine, pool)),
                               pool_printf(pool, "boxes %s", BAND_FILL)},
            pool);
    return pool_printf(pool,
                       "set object 1 rectangle from %.7g, graph 0 to %.7g, graph 1 behind clip %s",
                       band.least / figure->x.divisor, band.most / figure->x.divisor, BAND_FILL);
}

/* A wider range than this would flatten the small values on a linear axis. */
static const double LINEAR_RANGE = 50;
/* The least height of a panel whose plateaus have labels. */
static const double LABELLED_PANEL_EM = 17;

/* A rate's climb to its peak does not count: a linear axis shows better where it reaches half. */
static bool wants_log(const struct chart *chart)
{
    struct span values = span_empty();
    for (size_t i = 0; i < chart->curve_count; i++) {
        const struct series *series = chart->curves[i].series;
        size_t peak = 0;
        for (size_t k = 0; chart->metric->better == BETTER_HIGHER && k < series->point_count; k++)
            if (!(series->points[peak].y.value >= series->points[k].y.value))
                peak = isnan(series->points[k].y.value) ? peak : k;
        for (size_t k = peak; k < series->point_count; k++)
            span_add(&values, series->points[k].y.value);
    }
    return values.least > 0 && values.most > LINEAR_RANGE * values.least;
}

static bool has_plateau_marks(const struct chart *chart)
{
    bool may = chart->first_metric && chart->figure == FIGURE_LINES && chart->panels.count == 1;
    for (size_t i = 0; may && i < chart->probe->mark_count; i++)
        if (!isnan(chart->probe->marks[i].y))
            return true;
    return false;
}

static bool make_axes(struct chart_figure *figure, const struct limit_lines *limits)
{
    const struct chart *chart = figure->chart;
    const struct axis *axis = &chart->probe->x;
    enum y_axis hint = chart->y_axis;
    struct axis_request x = {axis_title(axis), axis->unit, chart_x_values(chart),
                             .log = axis->scale == SCALE_LOG};
    struct axis_request y = {chart->metric->name, chart->metric->unit, chart_y_values(chart, true),
                             .log = hint == Y_AXIS_LOG || (hint == Y_AXIS_AUTO && wants_log(chart)),
                             .upright = true};
    if (chart->figure == FIGURE_TRADEOFF) {
        x.values = limit_lines_span(limits, x.values);
        span_add(&x.values, 0);
    } else {
        y.values = limit_lines_span(limits, y.values);
        /* The highest limit needs room above it for its label. */
        span_add(&y.values,
                 limits->count ? 1.05 * limit_lines_span(limits, span_empty()).most : NAN);
    }
    /* A mark may lie a little above the curve, at a value that the curve only approaches. */
    for (size_t i = 0; has_plateau_marks(chart) && i < chart->probe->mark_count; i++) {
        double mark = chart->probe->marks[i].y;
        span_add(&y.values, mark > y.values.most && mark < 1.5 * y.values.most ? mark : NAN);
    }
    /* A scatter is there to show differences, however small. */
    if (!y.log && chart->figure != FIGURE_SCATTER && hint != Y_AXIS_TIGHT)
        span_add(&y.values, 0);
    figure->x = figure_slot_axis(figure);
    return (chart->by_slot ||
            axis_make_within(x, figure->ranges.x, figure->pool, &figure->x, figure->failure)) &&
           axis_make_within(y, figure->ranges.y, figure->pool, &figure->y, figure->failure);
}

static const char *plot_style(const struct chart *chart)
{
    return chart->figure == FIGURE_SCATTER ? "points" : "linespoints";
}

static struct annotations lay_out(struct chart_figure *figure, const struct limit_lines *limits)
{
    const struct chart *chart = figure->chart;
    struct figure_layout *layout = &figure->layout;
    bool crowded = chart->figure == FIGURE_SCATTER || chart->curve_count > 3 * chart->panels.count;
    layout->x_title = figure->x.title;
    layout->y_title = figure->y.title;
    layout->left = axis_label_width_em(&figure->y) + 1.2;
    layout->left_is_ticks = true;
    /* Up to half of the last tick's label hangs over the panel's right edge. */
    layout->right =
        fmax(axis_label_width_em(&figure->x) / 2 + (chart->panels.count > 1 ? 0 : 0.3), 0.8);
    layout->above = 0.7;
    layout->below = 1.9;
    layout->least_width = crowded ? 18 : layout_width_em(layout->look) < 40 ? 8 : 14;
    layout->least_height = 5.5;
    layout_fit(layout);
    if (has_plateau_marks(chart))
        layout->wanted_height =
            fmax(layout->panel_height, LABELLED_PANEL_EM + (figure->overlay->count > 1 ? 3 : 0));
    figure_add_curves_to_key(figure, plot_style(chart));
    size_t curve_entries = layout->key.count;
    const char *band = add_cache_band(figure);
    layout_fit(layout);

    struct annotations annotations = annotate_curves(figure, limits);
    if (band) {
        text_list_add(&annotations.commands, figure->pool, "%s", band);
        annotations.band_entry = layout->key.entries[curve_entries].text;
    }
    if (!annotations.name_limits)
        limit_lines_add_to_key(limits, figure);
    layout->above = fmax(layout->above, annotations.headroom_em);
    layout_fit(layout);
    return annotations;
}

static void write_slot_ticks(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct text_list ticks = {0};
    size_t stride =
        figure_slot_stride(figure, figure->layout.panel_width / (double)chart->slot_count);
    /* These labels are numbers, which are safe as ticks. */
    for (size_t i = 0; i < chart->slot_count; i += stride)
        text_list_add(&ticks, figure->pool, "%s %zu",
                      script_quote(&figure->script, chart->slots[i].label), i);
    fprintf(figure->script.out, "set xtics (%s)\n", text_list_join(&ticks, figure->pool, ", "));
}

static void write_axes(struct chart_figure *figure)
{
    const struct figure_layout *layout = &figure->layout;
    struct script *script = &figure->script;
    axis_write_range(&figure->x, "x", script);
    axis_write_range(&figure->y, "y", script);
    figure_write_range_lookup(figure, "1:2");
    if (figure->chart->by_slot)
        write_slot_ticks(figure);
    else
        axis_write_ticks(&figure->x, "x", layout->panel_width, layout->width, script);
    axis_write_ticks(&figure->y, "y", layout->panel_height, layout->height, script);
    fputs("set grid xtics ytics back linestyle 100; set samples 2; set clip two\n", script->out);
}

static double points_per_em(const struct chart_figure *figure, const struct chart_curve *curve)
{
    return (double)curve->series->point_count / figure->layout.panel_width;
}

/* Markers that touch would hide the line and its dashes, so a dense curve has only some. */
static const char *marker_options(const struct chart_figure *figure,
                                  const struct chart_curve *curve)
{
    double density = points_per_em(figure, curve);
    if (figure->chart->figure == FIGURE_SCATTER)
        return density < 1.2 ? "" : " pointsize 0.65*marker_scale";
    /* Markers that tell series apart keep their full size. */
    if (figure->chart->markers.count)
        return pool_printf(figure->pool, " pointinterval %.0f", fmax(1, round(1.6 * density)));
    double every = round(density * (figure->overlay->count > 3 ? 1.3 : 0.62));
    return pool_printf(figure->pool, "%s%s", density < 1.2 ? "" : " pointsize 0.8*marker_scale",
                       every > 1 ? pool_printf(figure->pool, " pointinterval %.0f", every) : "");
}

static void write_panel(struct chart_figure *figure, size_t panel,
                        const struct annotations *annotations)
{
    const struct chart *chart = figure->chart;
    struct pool *pool = figure->pool;
    struct curve_range curves = chart_panel_curves(chart, panel);
    struct limit_lines all_limits = limit_lines_of(chart, curves, pool);
    struct limit_lines limits = limit_lines_in_range(&all_limits, figure);
    struct text_list elements = {0};
    layout_panel(&figure->layout, panel, &figure->script);
    if (chart->figure == FIGURE_TRADEOFF)
        limit_lines_write_upright(&limits, figure->x.divisor, annotations->limits_rise_em, figure);
    for (size_t i = 0; chart->figure != FIGURE_TRADEOFF && i < limits.count; i++)
        text_list_add(&elements, pool, "%.7g with lines %s",
                      limits.items[i].value / figure->y.divisor, limits.items[i].style);
    text_list_add(&elements, pool,
                  "for [c = %zu:%zu] data index c using 1:(is_wide($3, $4) ? $2 : NaN):3:4 with "
                  "yerrorbars linestyle style[c + 1] pointtype -1 linewidth 0.5 dashtype solid",
                  curves.first, curves.end - 1);
    /* As ($2), a NaN leaves a gap in the line. */
    if (chart->markers.count)
        text_list_add(
            &elements, pool,
            "for [c = %zu:%zu] data index c using 1:($2) with %s linestyle style[c + 1]%s",
            curves.first, curves.end - 1, plot_style(chart),
            marker_options(figure, &chart->curves[curves.first]));
    for (size_t i = curves.first; !chart->markers.count && i < curves.end; i++) {
        const struct chart_curve *curve = &chart->curves[i];
        text_list_add(&elements, pool, "data index %zu using 1:($2) with %s linestyle %zu%s%s", i,
                      plot_style(chart), figure_style(curve), marker_options(figure, curve),
                      figure_title(figure, curve->title));
        if (!annotations->name_limits)
            limit_lines_add_key_entries(&limits, figure, i, &elements);
    }
    figure_add_failed_points(figure, curves, "1:($5 > 0 ? $2 : NaN)", &elements);
    const struct key *key = &figure->layout.key;
    for (size_t i = 0; chart->panels.count == 1 && i < key->count; i++)
        if (chart->markers.count || key->entries[i].text == annotations->band_entry)
            text_list_add(&elements, pool, "keyentry with %s title %s", key->entries[i].style,
                          script_quote(&figure->script, key->entries[i].text));
    figure_write_plot(figure, &elements);
}

const char *lines_script(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct script *script = &figure->script;
    struct limit_lines limits =
        limit_lines_of(chart, (struct curve_range){0, chart->curve_count}, figure->pool);
    if (!make_axes(figure, &limits))
        return NULL;
    limits = limit_lines_in_range(&limits, figure);
    struct annotations annotations = lay_out(figure, &limits);

    script_open(script, chart->name, figure->layout.canvas, figure->pool);
    write_axes(figure);
    figure_write_styles(figure);
    /* An interval that the line itself would hide is left out, which keeps the file small. */
    fprintf(script->out,
            axis_is_log(&figure->y)
                ? "is_wide(low, high) = high/low > (GPVAL_Y_MAX/GPVAL_Y_MIN)**%.2g\n"
                : "is_wide(low, high) = high - low > %.2g*(GPVAL_Y_MAX - GPVAL_Y_MIN)\n",
            0.15 / figure->layout.panel_height);
    annotations_write(&annotations, script);
    layout_begin(&figure->layout, script);
    for (size_t panel = 0; panel < chart->panels.count; panel++)
        write_panel(figure, panel, &annotations);
    layout_end(&figure->layout, script);
    return script_close(script, "");
}
