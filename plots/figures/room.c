#include "plots/figures/room.h"

#include <math.h>

static const double MARKER = 0.2; /* its radius */

bool boxes_meet(struct box one, struct box other)
{
    return one.left < other.right && other.left < one.right && one.bottom < other.top &&
           other.bottom < one.top;
}

double room_across(const struct sketch *sketch, double x)
{
    return ruler_fraction(&sketch->x, x) * sketch->frame.panel_width;
}

double room_up(const struct sketch *sketch, double y)
{
    return ruler_fraction(&sketch->y, y) * sketch->frame.panel_height;
}

/* The index of the first point at or beyond `across`. */
static size_t first_from(const struct sketch *sketch, const struct series *series, double across)
{
    size_t low = 0;
    size_t high = series->point_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (room_across(sketch, series->points[middle].x) < across)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool meets_series(const struct sketch *sketch, const struct series *series, struct box box)
{
    double limit = room_up(sketch, series->limit.value);
    if (limit > box.bottom && limit < box.top)
        return true;
    size_t last = first_from(sketch, series, box.right + MARKER);
    for (size_t i = first_from(sketch, series, box.left - MARKER);
         i <= last && i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        double x = room_across(sketch, point->x);
        double y = room_up(sketch, point->y.value);
        struct box dot = {x - MARKER, x + MARKER, fmin(y, room_up(sketch, point->y.low)) - MARKER,
                          fmax(y, room_up(sketch, point->y.high)) + MARKER};
        if (boxes_meet(dot, box))
            return true;
        if (i == 0 || sketch->chart->figure == FIGURE_SCATTER)
            continue;
        /* The part of the line from the point before that lies between the box's sides. */
        double before = room_across(sketch, point[-1].x);
        double slope = (y - room_up(sketch, point[-1].y.value)) / (x - before);
        double from = y + slope * (fmax(before, box.left) - x);
        double to = y + slope * (fmin(x, box.right) - x);
        if (boxes_meet((struct box){before, x, fmin(from, to), fmax(from, to)}, box))
            return true;
    }
    return false;
}

bool room_is_clear(const struct sketch *sketch, struct box box)
{
    const struct frame *frame = &sketch->frame;
    if (box.left < 0 || box.right > frame->panel_width + frame->right || box.bottom < 0 ||
        box.top > frame->panel_height - 0.2)
        return false;
    for (size_t i = 0; i < sketch->chart->curve_count; i++)
        if (meets_series(sketch, sketch->chart->curves[i].series, box))
            return false;
    return true;
}
