#include "plots/figures/marks.h"
#include "plots/figures/lettering.h"
#include "plots/figures/room.h"

#include <math.h>
#include <string.h>

enum { MAX_MARKS = 32, MAX_VALUED_RUNS = 2 };

static const double LINE = 1.2;

struct label {
    const struct mark *mark;
    const char *text;
    struct box box;
    struct box pole; /* around the lines of an edge, one for each run; endless until placed */
};

struct labels {
    struct label items[MAX_MARKS];
    size_t count;
};

static bool is_edge(const struct mark *mark)
{
    return isnan(mark->y);
}

static bool is_on_axis(const struct sketch *sketch, const struct mark *mark)
{
    double fraction = ruler_fraction(&sketch->x, mark->x);
    return fraction >= 0 && fraction <= 1;
}

static const struct mark *find_mark(const struct probe_result *probe, const char *label, bool edge)
{
    for (size_t i = 0; probe && i < probe->mark_count; i++)
        if (strcmp(probe->marks[i].label, label) == 0 && is_edge(&probe->marks[i]) == edge)
            return &probe->marks[i];
    return NULL;
}

static const struct mark *mark_in_run(const struct sketch *sketch, size_t run,
                                      const struct mark *like)
{
    const struct probe_result *probe =
        result_probe(&sketch->overlay->results[run], sketch->chart->probe->name);
    const struct mark *mark =
        probe == sketch->chart->probe ? like : find_mark(probe, like->label, is_edge(like));
    return mark && is_on_axis(sketch, mark) ? mark : NULL;
}

static const char *short_text(const struct sketch *sketch, const struct mark *mark)
{
    return lettering_fit(sketch->pool, mark->label, 14);
}

static const char *value_in_run(const struct sketch *sketch, size_t run, const struct mark *like)
{
    const struct mark *mark = mark_in_run(sketch, run, like);
    if (!mark)
        return "-";
    return is_edge(mark) ? lettering_quantity(sketch->pool, mark->x, sketch->chart->probe->x.unit)
                         : lettering_quantity(sketch->pool, mark->y / sketch->y.divisor, "");
}

/* Such as "25 / 28 MiB": what the first run and the last have in common is said once. */
static const char *values_text(const struct sketch *sketch, const struct mark *mark)
{
    const char *first = value_in_run(sketch, 0, mark);
    const char *last = value_in_run(sketch, sketch->overlay->count - 1, mark);
    if (strcmp(first, last) == 0)
        return first;
    const char *unit = strchr(first, ' ');
    if (unit && strcmp(unit, text_or(strchr(last, ' '), "")) == 0)
        first = text_replace(sketch->pool, first, unit, "");
    return pool_printf(sketch->pool, "%s / %s", first, last);
}

static const char *label_text(const struct sketch *sketch, const struct mark *mark)
{
    struct pool *pool = sketch->pool;
    const char *name = short_text(sketch, mark);
    if (sketch->overlay->count > MAX_VALUED_RUNS)
        return name;
    const char *value = values_text(sketch, mark);
    /* The edge of a plateau that has its own label needs no name. */
    if (is_edge(mark) && find_mark(sketch->chart->probe, mark->label, false))
        return value;
    return pool_printf(pool, strchr(name, ':') ? "%s at %s" : "%s: %s", name, value);
}

/* How many of the other labels, and of their poles if asked for, `box` would touch. */
static int touches(const struct labels *labels, const struct label *own, struct box box, bool poles)
{
    int count = 0;
    for (const struct label *label = labels->items; label < labels->items + labels->count; label++)
        count += label != own && boxes_meet(poles ? label->pole : label->box, box);
    return count;
}

/* The nearest place around the plateau that is clear of data, and if possible of the edges. */
static bool place_plateau(const struct sketch *sketch, const struct labels *labels,
                          struct label *label)
{
    double half = lettering_width(label->text) / 2 + 0.1;
    double least_cost = INFINITY;
    for (int rise = -10; rise <= 10; rise++)
        for (int shift = -12; shift <= 12; shift++) {
            double dx = shift * (half + 1.5) / 12;
            double dy = rise * 0.3;
            double x = room_across(sketch, label->mark->x) + dx;
            double y = room_up(sketch, label->mark->y) + dy;
            struct box box = {x - half, x + half, y - LINE / 2, y + LINE / 2};
            double cost =
                hypot(0.5 * dx, dy) + (rise < 0 ? 0.2 : 0) + 2 * touches(labels, label, box, true);
            if (cost < least_cost && !touches(labels, label, box, false) &&
                room_is_clear(sketch, box)) {
                least_cost = cost;
                label->box = box;
            }
        }
    return isfinite(least_cost);
}

/* Above the panel, as low as it can: on top of its pole, or beside it like a flag. */
static void place_above(const struct sketch *sketch, const struct labels *labels,
                        struct label *label)
{
    const struct frame *frame = &sketch->frame;
    double width = lettering_width(label->text) + 0.5;
    double middle = is_edge(label->mark) ? (label->pole.left + label->pole.right) / 2
                                         : room_across(sketch, label->mark->x);
    const double lefts[] = {middle - width / 2, label->pole.left - width, label->pole.right};
    struct label best = *label;
    double least_cost = INFINITY;
    for (size_t row = 0; row < labels->count; row++)
        for (size_t side = 0; side < (is_edge(label->mark) ? COUNT_OF(lefts) : 1); side++) {
            double left = fmax(-frame->left - LINE,
                               fmin(lefts[side], frame->panel_width + frame->right - width));
            double bottom = frame->panel_height + 0.2 + (double)row * (LINE + 0.01);
            struct box box = {left, left + width, bottom, bottom + LINE};
            struct box pole = label->pole;
            pole.top = side > 0 && left == lefts[side] ? box.top - 0.2 : bottom;
            /* A little lower, to count the poles that end just below. */
            struct box reach = {box.left, box.right, bottom - 0.3, box.top};
            double cost =
                (double)row + 0.1 * (double)side + 0.5 * fabs(left - lefts[side]) +
                100 * touches(labels, label, box, false) +
                3 * (touches(labels, label, reach, true) + touches(labels, label, pole, false));
            if (cost < least_cost) {
                least_cost = cost;
                best.box = box;
                best.pole = pole;
            }
        }
    *label = best;
}

static struct box pole_of(const struct sketch *sketch, const struct mark *mark)
{
    struct span across = span_empty();
    for (size_t run = 0; is_edge(mark) && run < sketch->overlay->count; run++) {
        const struct mark *own = mark_in_run(sketch, run, mark);
        span_add(&across, own ? room_across(sketch, own->x) : NAN);
    }
    return (struct box){across.least, across.most, 0, INFINITY};
}

static void place_labels(const struct sketch *sketch, struct labels *labels)
{
    const struct chart *chart = sketch->chart;
    labels->count = 0;
    if (chart->by_slot || chart->panels.count > 1 || !chart->first_metric)
        return;
    for (size_t i = 0; i < chart->probe->mark_count && i < MAX_MARKS; i++) {
        const struct mark *mark = &chart->probe->marks[i];
        if (is_on_axis(sketch, mark) &&
            (!is_edge(mark) || sketch->overlay->count <= MAX_VALUED_RUNS))
            labels->items[labels->count++] = (struct label){
                .mark = mark, .text = label_text(sketch, mark), .pole = pole_of(sketch, mark)};
    }
    for (struct label *label = labels->items; label < labels->items + labels->count; label++) {
        if (is_edge(label->mark)) {
            place_above(sketch, labels, label);
        } else if (!place_plateau(sketch, labels, label)) {
            /* The name alone, beside its plateau, says more than name and value far from it. */
            label->text = short_text(sketch, label->mark);
            if (!place_plateau(sketch, labels, label))
                place_above(sketch, labels, label);
        }
    }
}

double marks_headroom(const struct sketch *sketch)
{
    struct labels labels;
    place_labels(sketch, &labels);
    double headroom = 0;
    for (size_t i = 0; i < labels.count; i++)
        headroom = fmax(headroom, labels.items[i].box.top - sketch->frame.panel_height + 0.3);
    return headroom;
}

void marks_write(struct sketch *sketch)
{
    struct labels labels;
    place_labels(sketch, &labels);
    const struct frame *frame = &sketch->frame;
    for (const struct label *label = labels.items; label < labels.items + labels.count; label++) {
        struct box box = label->box;
        fprintf(sketch->script.out,
                "set label %s at graph %.4f, %.4f center front textcolor rgb ink\n",
                script_quote(&sketch->script, label->text),
                (box.left + box.right) / 2 / frame->panel_width,
                (box.bottom + box.top) / 2 / frame->panel_height);
        for (size_t run = 0; is_edge(label->mark) && run < sketch->overlay->count; run++) {
            const struct mark *own = mark_in_run(sketch, run, label->mark);
            if (own)
                fprintf(sketch->script.out,
                        "set arrow from first %.9g, graph 0 rto graph 0, %.4f nohead back "
                        "linewidth 0.7 dashtype 3 linecolor rgb colour(%zu)\n",
                        own->x / sketch->x.divisor, label->pole.top / frame->panel_height,
                        sketch->overlay->count > 1 ? run + 1 : 0);
        }
    }
}
