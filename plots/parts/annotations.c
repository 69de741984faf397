#include "plots/parts/annotations.h"

#include "plots/parts/captions.h"
#include "plots/parts/marks.h"

#include <string.h>

static void record_curve(struct annotator *annotator, const struct chart_curve *curve)
{
    const struct chart *chart = annotator->figure->chart;
    double last_x = NAN;
    double last_y = NAN;
    for (size_t i = 0; i < curve->series->point_count; i++) {
        const struct point *point = &curve->series->points[i];
        double x = annotator_across_em(annotator, chart_position(chart, curve, point->x));
        double y = annotator_up_em(annotator, point->y.value);
        label_space_add_line(&annotator->space, x,
                             fmin(y - 0.1, annotator_up_em(annotator, point->y.low)), x,
                             fmax(y + 0.1, annotator_up_em(annotator, point->y.high)));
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
    size_t pole =
        label_space_add_pole(&annotator->space, annotator_across_em(annotator, span.least),
                             annotator_across_em(annotator, span.most));
    annotator_label_pole(
        annotator, pool_printf(pool, "%s, %s", limits->items[0].name, caption_join(values, pool)),
        pole, span.most);
    annotator->made.limits_rise_em =
        annotator->space.poles[pole].top - annotator->figure->layout.panel_height;
    return true;
}

/* Labels all of the limits, or none. One that lacks room drops its unit. */
static bool label_level_limits(struct annotator *annotator, const struct limit_lines *limits)
{
    const struct chart_figure *figure = annotator->figure;
    struct box boxes[MAX_NAMED_LIMITS];
    const char *texts[MAX_NAMED_LIMITS];
    for (size_t i = 0; i < limits->count; i++) {
        double y = annotator_up_em(annotator, limits->items[i].value);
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
        annotator_label(annotator, texts[i],
                        pool_printf(figure->pool, "graph %d, first in_y(%.7g)", right,
                                    value / figure->y.divisor),
                        right * figure->layout.panel_width, annotator_up_em(annotator, value),
                        boxes[i]);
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
        double y = annotator_up_em(&annotator, limits->items[i].value);
        label_space_add_line(&annotator.space, 0, y, figure->layout.panel_width, y);
    }
    if (upright && may_label_limits(limits))
        annotator.made.name_limits = label_upright_limits(&annotator, limits);
    if (chart->first_metric && !chart->by_slot)
        marks_label(&annotator);
    if (!upright && may_label_limits(limits))
        annotator.made.name_limits = label_level_limits(&annotator, limits);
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
