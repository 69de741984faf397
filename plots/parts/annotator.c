#include "plots/parts/annotator.h"

#include "plots/parts/text_metrics.h"

struct annotator annotator_make(const struct chart_figure *figure, const struct drawn_axis *across)
{
    return (struct annotator){
        .figure = figure,
        .across = across,
        .quoting = {.pool = figure->pool, .format = figure->layout.look.format},
        .space = label_space_make(&figure->layout, figure->pool)};
}

double annotator_across_em(const struct annotator *annotator, double x)
{
    return axis_fraction(annotator->across, x) * annotator->figure->layout.panel_width;
}

double annotator_up_em(const struct annotator *annotator, double y)
{
    return axis_fraction(&annotator->figure->y, y) * annotator->figure->layout.panel_height;
}

void annotator_label(struct annotator *annotator, const char *text, const char *at, double x,
                     double y, struct box box)
{
    text_list_add(&annotator->made.commands, annotator->figure->pool,
                  "set label %s at %s center front offset screen %.1f/width_em, %.2f/height_em",
                  script_quote(&annotator->quoting, text), at, (box.left + box.right) / 2 - x,
                  (box.bottom + box.top) / 2 - y);
}

void annotator_label_pole(struct annotator *annotator, const char *text, size_t pole, double x)
{
    const struct chart_figure *figure = annotator->figure;
    struct box box;
    text = text_fit(figure->pool, text, figure->layout.width - 2);
    label_place_on_pole(&annotator->space, text, pole, &box);
    annotator_label(
        annotator, text,
        pool_printf(figure->pool, "in_x(%.7g), graph 1", x / annotator->across->divisor),
        annotator_across_em(annotator, x), figure->layout.panel_height, box);
}
