#include "plots/figures/lettering.h"
#include "plots/figures/sketch.h"

#include <math.h>

extern const char embedded_bars_gp[];

/* In ems. A bar has room for its value; beyond the height that a page has, bars go without. */
static const double BAR = 1.1, GROUP_GAP = 0.6, MOST_HEIGHT = 48, VALUE_WIDTH = 3.4;

static size_t most_curves_in_a_panel(const struct chart *chart)
{
    size_t most = 0;
    size_t first = 0;
    for (size_t i = 0; i < chart->curve_count; i++) {
        first = chart->curves[i].panel == chart->curves[first].panel ? first : i;
        most = i - first + 1 > most ? i - first + 1 : most;
    }
    return most;
}

struct drawing sketch_bars(struct sketch *sketch)
{
    const struct chart *chart = sketch->chart;
    struct pool *pool = sketch->pool;
    struct frame *frame = &sketch->frame;
    struct text_list names = {0};
    for (size_t i = 0; i < chart->slot_count; i++)
        text_list_add(&names, pool, "%s",
                      lettering_fit(pool, chart->slots[i].label, frame_width(frame->look) * 0.48));
    double groups = (double)chart->slot_count;
    double bars = (double)most_curves_in_a_panel(chart);

    /* Only the first three colours differ enough in grey. More bars get a marker at their foot. */
    bool marked = bars > 3;
    sketch_fill_key(sketch, marked ? "point" : "bar");
    if (chart->probe->x.scale != SCALE_CATEGORY)
        frame->y_title = ruler_of_slots(chart, 0, 1, 100, pool).title;
    frame->x_title = chart->metric->name;
    frame->left = lettering_widest(&names) + 0.7;
    frame->right = chart->panels.count > 1 ? 2.2 : 1.4;
    frame->above = 0.4;
    frame->below = chart->panels.count > 1 ? 2.3 : 1.9;
    frame->least_width = 13;
    frame->least_height = fmax(groups * 1.2, 2.5);
    frame->wanted_height =
        fmax(fmin(groups * (bars * BAR + GROUP_GAP), MOST_HEIGHT), frame->least_height);
    frame_place(frame);

    /* The values stand in a column of their own, where they cross no limit or interval. */
    double foot = marked ? 1 : 0;
    double length = frame->panel_width - foot - VALUE_WIDTH + 1;
    struct span values = sketch_values(chart, true);
    span_add(&values, 0);
    sketch->y = ruler_make((struct ruler_request){chart->metric->name, chart->metric->unit, values,
                                                  false, false, length},
                           pool);
    struct span *range = &sketch->y.range;
    range->least = values.least < 0 ? range->least : 0;
    double em = (range->most - range->least) / length;
    range->least -= foot * em;
    range->most = range->least + frame->panel_width * em;
    frame->x_title = sketch->y.title;

    sketch_open(sketch);
    script_number(&sketch->script, "groups", groups);
    script_texts(&sketch->script, "group_name", &names);
    double share = bars * BAR / (bars * BAR + GROUP_GAP);
    script_number(&sketch->script, "thickness", share / bars);
    script_number(&sketch->script, "with_values",
                  frame->panel_height / groups * share / bars > 0.95);
    script_number(&sketch->script, "markers_at",
                  marked ? (range->least + 0.4 * em) / sketch->y.divisor : NAN);
    script_number(&sketch->script, "zero_to_right", 1 - ruler_fraction(&sketch->y, 0));
    ruler_write(&sketch->y, "x", &sketch->script);
    return sketch_close(sketch, embedded_bars_gp);
}
