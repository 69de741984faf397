#include "plots/figures/marks.h"

#include <math.h>

extern const char embedded_lines_gp[];

/* A wider range than this would flatten the small values on a linear axis. */
static const double LINEAR_RANGE = 50;

/* A rate that climbs from nearly nothing to its peak stays linear, where half of it shows. */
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

static void make_rulers(struct sketch *sketch)
{
    const struct chart *chart = sketch->chart;
    const struct axis *axis = &chart->probe->x;
    struct ruler_request x = {axis_title(axis),         axis->unit, span_empty(),
                              axis->scale == SCALE_LOG, false,      sketch->frame.panel_width};
    for (size_t i = 0; i < chart->curve_count; i++)
        for (size_t k = 0; k < chart->curves[i].series->point_count; k++)
            span_add(&x.values, chart->curves[i].series->points[k].x);
    sketch->x = chart->by_slot ? ruler_of_slots(chart, 0, chart->slot_count, x.length, sketch->pool)
                               : ruler_make(x, sketch->pool);

    struct ruler_request y = {chart->metric->name,
                              chart->metric->unit,
                              sketch_values(chart, true),
                              wants_log(chart),
                              true,
                              sketch->frame.panel_height};
    /* A scatter is there to show differences, however small. */
    if (!y.log && chart->figure != FIGURE_SCATTER)
        span_add(&y.values, 0);
    sketch->y = ruler_make(y, sketch->pool);
}

/* How far the last label of the x axis sticks out of its panel. */
static double overhang(const struct sketch *sketch)
{
    return fmax(0.8, ruler_label_width(&sketch->x) / 2 - sketch->frame.panel_width / 60 + 0.2);
}

struct drawing sketch_lines(struct sketch *sketch)
{
    const struct chart *chart = sketch->chart;
    struct frame *frame = &sketch->frame;
    bool scatter = chart->figure == FIGURE_SCATTER;
    sketch_fill_key(sketch, scatter ? "point" : "curve");
    frame->above = 0.8;
    frame->below = 1.9;
    bool crowded = scatter || chart->curve_count > 3 * chart->panels.count;
    frame->least_width = crowded ? 18 : frame_width(frame->look) < 40 ? 8.5 : 14;
    frame->least_height = 5.5;
    /* The labels decide the margins, and the margins how many labels fit. */
    for (int pass = 0; pass < 3; pass++) {
        frame_place(frame);
        make_rulers(sketch);
        frame->x_title = sketch->x.title;
        frame->y_title = sketch->y.title;
        frame->left = fmax(frame->left, ruler_label_width(&sketch->y) + 1.2);
        frame->right = fmax(frame->right, overhang(sketch));
        frame->above = fmax(frame->above, marks_headroom(sketch));
    }
    frame_place(frame);

    size_t most_points = 1;
    for (size_t i = 0; i < chart->curve_count; i++)
        if (most_points < chart->curves[i].series->point_count)
            most_points = chart->curves[i].series->point_count;
    double crowding = (double)most_points / frame->panel_width;
    sketch_open(sketch);
    script_number(&sketch->script, "joined", !scatter);
    script_number(&sketch->script, "marker_size", crowding < 1.2 ? 1 : scatter ? 0.65 : 0.85);
    struct span range = sketch->y.range;
    script_number(&sketch->script, "y_is_log", sketch->y.log);
    script_number(&sketch->script, "y_per_em",
                  (sketch->y.log ? log(range.most / range.least)
                                 : (range.most - range.least) / sketch->y.divisor) /
                      frame->panel_height);
    ruler_write(&sketch->x, "x", &sketch->script);
    ruler_write(&sketch->y, "y", &sketch->script);
    marks_write(sketch);
    return sketch_close(sketch, embedded_lines_gp);
}
