#include "plots/parts/annotations.h"

#include "plots/parts/captions.h"
#include "plots/parts/label_placement.h"
#include "plots/parts/run_marks.h"

#include <string.h>

/* Collects labels as gnuplot commands, each tied to a place in the data. */
struct annotator {
    const struct chart_figure *figure;
    const struct drawn_axis *across; /* the axis that runs across the page */
    struct script quoting;           /* only for script_quote */
    struct label_space space;
    struct annotations made;
};

static struct annotator annotator_make(const struct chart_figure *figure,
                                       const struct drawn_axis *across)
{
    return (struct annotator){
        .figure = figure,
        .across = across,
        .quoting = {.pool = figure->pool, .format = figure->layout.look.format},
        .space = label_space_make(&figure->layout, figure->pool)};
}

/* Where a value lies in the panel. */
static double across_em(const struct annotator *annotator, double x)
{
    return axis_fraction(annotator->across, x) * annotator->figure->layout.panel_width;
}

static double up_em(const struct annotator *annotator, double y)
{
    return axis_fraction(&annotator->figure->y, y) * annotator->figure->layout.panel_height;
}

/* Adds a label that fills `box`. `at` is the gnuplot position that it is tied to, which lies `x`
 * and `y` ems into the panel. */
static void add_label(struct annotator *annotator, const char *text, const char *at, double x,
                      double y, struct box box)
{
    text_list_add(&annotator->made.commands, annotator->figure->pool,
                  "set label %s at %s center front offset screen %.1f/width_em, %.2f/height_em",
                  script_quote(&annotator->quoting, text), at, (box.left + box.right) / 2 - x,
                  (box.bottom + box.top) / 2 - y);
}

/* Places a label above the panel, at a pole of its label space, and ties it to the value `x`. */
static void label_pole(struct annotator *annotator, const char *text, size_t pole, double x)
{
    const struct chart_figure *figure = annotator->figure;
    struct box box;
    text = text_fit(figure->pool, text, figure->layout.width - 2);
    label_place_on_pole(&annotator->space, text, pole, &box);
    add_label(annotator, text,
              pool_printf(figure->pool, "in_x(%.7g), graph 1", x / annotator->across->divisor),
              across_em(annotator, x), figure->layout.panel_height, box);
}

/* An edge has an upright line for each run. They share one label, and so one pole. */
static size_t add_edge_pole(struct annotator *annotator, const struct mark *mark)
{
    struct span across = span_empty();
    for (size_t run = 0; run < annotator->figure->overlay->count; run++) {
        const struct mark *own = mark_in_run(annotator->figure, run, mark);
        span_add(&across, own ? across_em(annotator, own->x) : NAN);
    }
    return label_space_add_pole(&annotator->space, across.least, across.most);
}

/* Grey for one run, and otherwise the run's colour. */
static size_t colour_of_run(const struct chart_figure *figure, size_t run)
{
    return figure->overlay->count > 1 ? run + 1 : 0;
}

static void label_edge(struct annotator *annotator, const struct mark *mark, size_t pole)
{
    const struct chart_figure *figure = annotator->figure;
    label_pole(annotator, mark_text(figure, mark), pole, mark->x);
    for (size_t run = 0; run < figure->overlay->count; run++) {
        const struct mark *own = mark_in_run(figure, run, mark);
        double x = own ? own->x / figure->x.divisor : NAN;
        if (own)
            text_list_add(&annotator->made.commands, figure->pool,
                          "if (has_x(%.7g)) { set arrow from %.7g, graph 0 rto graph 0, %.2f "
                          "nohead linewidth 0.7 dashtype (2, 3) linecolor rgb colour(%zu) }",
                          x, x, annotator->space.poles[pole].top / figure->layout.panel_height,
                          colour_of_run(figure, run));
    }
}

static const char *place_in_data(const struct chart_figure *figure, const struct mark *mark)
{
    return pool_printf(figure->pool, "in_x(%.7g), in_y(%.7g)", mark->x / figure->x.divisor,
                       mark->y / figure->y.divisor);
}

/* A knee is one point of its curve, so it gets a ring, and its label gives both of its values. */
static const char *ring_knee(struct annotator *annotator, const struct mark *mark)
{
    const struct chart_figure *figure = annotator->figure;
    for (size_t run = 0; run < figure->overlay->count; run++) {
        const struct mark *own = mark_in_run(figure, run, mark);
        if (!own)
            continue;
        double x = across_em(annotator, own->x);
        double y = up_em(annotator, own->y);
        label_space_add_line(&annotator->space, x - 0.4, y - 0.4, x + 0.4, y + 0.4);
        label_space_add_line(&annotator->space, x - 0.4, y + 0.4, x + 0.4, y - 0.4);
        text_list_add(&annotator->made.commands, figure->pool,
                      "set label '' at %s front point pointtype 6 pointsize 2.2*marker_scale "
                      "linecolor rgb colour(%zu)",
                      place_in_data(figure, own), colour_of_run(figure, run));
    }
    return figure->overlay->count > MAX_VALUED_RUNS
               ? mark_name(figure, mark)
               : pool_printf(figure->pool, "%s at %s", mark_text(figure, mark),
                             mark_values_text(figure, mark, true));
}

/* A plateau's value goes below its name where that is nearer to it, or clear of the edges. */
static bool label_plateau(struct annotator *annotator, const struct mark *mark, double x, double y)
{
    const struct chart_figure *figure = annotator->figure;
    const char *name = mark_name(figure, mark);
    const char *value = mark_values_text(figure, mark, false);
    const char *at = place_in_data(figure, mark);
    struct box box;
    bool stacked;
    if (!label_place_name_and_value(&annotator->space, name, value, x, y, &box, &stacked))
        return false;
    double middle = (box.bottom + box.top) / 2;
    if (stacked) {
        add_label(annotator, name, at, x, y, (struct box){box.left, box.right, middle, box.top});
        box.top = middle;
    }
    add_label(annotator, stacked ? value : mark_text(figure, mark), at, x, y, box);
    return true;
}

/* Takes the longest text that has room near the mark, or else goes above the panel. */
static void label_point(struct annotator *annotator, const struct mark *mark)
{
    const struct chart_figure *figure = annotator->figure;
    const char *texts[] = {figure->chart->figure == FIGURE_TRADEOFF ? ring_knee(annotator, mark)
                                                                    : NULL,
                           mark_text(figure, mark), mark_name(figure, mark)};
    double x = across_em(annotator, mark->x);
    double y = up_em(annotator, mark->y);
    if (!texts[0] && figure->overlay->count <= MAX_VALUED_RUNS &&
        label_plateau(annotator, mark, x, y))
        return;
    struct box box;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && label_place_near(&annotator->space, texts[i], x, y, &box)) {
            add_label(annotator, texts[i], place_in_data(figure, mark), x, y, box);
            return;
        }
    size_t pole = label_space_add_pole(&annotator->space, x, x);
    label_pole(annotator, mark_name(figure, mark), pole, mark->x);
}

/* Call it once the label space has the panel's data. */
static void label_marks(struct annotator *annotator)
{
    const struct mark *marks[MAX_MARKS];
    size_t count = marks_choose(annotator->figure, marks);
    size_t poles[MAX_MARKS] = {0};
    for (size_t i = 0; i < count; i++)
        if (mark_is_edge(marks[i]))
            poles[i] = add_edge_pole(annotator, marks[i]);
    for (size_t i = 0; i < count; i++)
        if (mark_is_edge(marks[i]))
            label_edge(annotator, marks[i], poles[i]);
    for (size_t i = 0; i < count; i++)
        if (!mark_is_edge(marks[i]))
            label_point(annotator, marks[i]);
}

static void record_curve(struct annotator *annotator, const struct chart_curve *curve)
{
    const struct chart *chart = annotator->figure->chart;
    double last_x = NAN;
    double last_y = NAN;
    for (size_t i = 0; i < curve->series->point_count; i++) {
        const struct point *point = &curve->series->points[i];
        double x = across_em(annotator, chart_position(chart, curve, point->x));
        double y = up_em(annotator, point->y.value);
        label_space_add_line(&annotator->space, x, fmin(y - 0.1, up_em(annotator, point->y.low)), x,
                             fmax(y + 0.1, up_em(annotator, point->y.high)));
        if (chart->figure != FIGURE_SCATTER)
            label_space_add_line(&annotator->space, last_x, last_y, x, y);
        last_x = x;
        last_y = y;
    }
}

/* Upright limits share one label, such as "DRAM limit, 3352 / 4814 GB/s". */
static bool label_upright_limits(struct annotator *annotator, const struct limit_lines *limits)
{
    struct pool *pool = annotator->figure->pool;
    struct text_list values = {0};
    for (size_t i = 0; i < limits->count; i++) {
        if (strcmp(limits->items[i].name, limits->items[0].name) != 0)
            return false;
        text_list_add(&values, pool, "%s",
                      caption_round(pool, limits->items[i].value, limits->unit));
    }
    struct span span = limit_lines_span(limits, span_empty());
    size_t pole = label_space_add_pole(&annotator->space, across_em(annotator, span.least),
                                       across_em(annotator, span.most));
    label_pole(annotator,
               pool_printf(pool, "%s, %s", limits->items[0].name, caption_join(values, pool)), pole,
               span.most);
    annotator->made.limits_rise_em =
        annotator->space.poles[pole].top - annotator->figure->layout.panel_height;
    return true;
}

/* Labels all horizontal limits, or none. A label that lacks room drops its unit. */
static bool label_horizontal_limits(struct annotator *annotator, const struct limit_lines *limits)
{
    const struct chart_figure *figure = annotator->figure;
    struct box boxes[MAX_NAMED_LIMITS];
    const char *texts[MAX_NAMED_LIMITS];
    for (size_t i = 0; i < limits->count; i++) {
        double y = up_em(annotator, limits->items[i].value);
        texts[i] = limits->items[i].text;
        if (label_place_on_line(&annotator->space, texts[i], y, &boxes[i]))
            continue;
        texts[i] = limit_line_short_text(&limits->items[i], figure);
        if (!label_place_on_line(&annotator->space, texts[i], y, &boxes[i]))
            return false;
    }
    for (size_t i = 0; i < limits->count; i++) {
        /* Tied to the nearer side of the panel, a label stays inside at any size. */
        bool right = boxes[i].left + boxes[i].right > figure->layout.panel_width;
        double value = limits->items[i].value;
        add_label(annotator, texts[i],
                  pool_printf(figure->pool, "graph %d, first in_y(%.7g)", right,
                              value / figure->y.divisor),
                  right * figure->layout.panel_width, up_em(annotator, value), boxes[i]);
    }
    return true;
}

static bool may_label_limits(const struct limit_lines *limits)
{
    return limits->count > 0 && limits->count <= MAX_NAMED_LIMITS;
}

struct annotations annotate_curves(const struct chart_figure *figure,
                                   const struct limit_lines *limits)
{
    const struct chart *chart = figure->chart;
    if (chart->panels.count > 1 || (!limits->count && !chart->probe->mark_count))
        return (struct annotations){0};
    struct annotator annotator = annotator_make(figure, &figure->x);
    bool upright = chart->figure == FIGURE_TRADEOFF;
    for (size_t i = 0; i < chart->curve_count; i++)
        record_curve(&annotator, &chart->curves[i]);
    for (size_t i = 0; !upright && i < limits->count; i++) {
        double y = up_em(&annotator, limits->items[i].value);
        label_space_add_line(&annotator.space, 0, y, figure->layout.panel_width, y);
    }
    if (upright && may_label_limits(limits))
        annotator.made.name_limits = label_upright_limits(&annotator, limits);
    if (chart->first_metric && !chart->by_slot)
        label_marks(&annotator);
    if (!upright && may_label_limits(limits))
        annotator.made.name_limits = label_horizontal_limits(&annotator, limits);
    annotator.made.headroom_em = label_space_headroom(&annotator.space);
    return annotator.made;
}

struct annotations annotate_bars(const struct chart_figure *figure,
                                 const struct limit_lines *limits)
{
    if (figure->chart->panels.count > 1 || !may_label_limits(limits))
        return (struct annotations){0};
    struct annotator annotator = annotator_make(figure, &figure->y);
    annotator.made.name_limits = label_upright_limits(&annotator, limits);
    annotator.made.headroom_em = label_space_headroom(&annotator.space);
    return annotator.made;
}

void annotations_write(const struct annotations *annotations, struct script *script)
{
    for (size_t i = 0; i < annotations->commands.count; i++)
        fprintf(script->out, "%s\n", annotations->commands.items[i]);
}
