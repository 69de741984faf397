#include "plots/lettering.h"
#include "plots/sketch.h"

#include <math.h>
#include <string.h>

enum { MAX_MARKS = 32, MAX_VALUED_RUNS = 2 };

/* In ems, from the panel's bottom left corner. */
struct box {
    double left, right, bottom, top;
};

struct label {
    const struct mark *mark;
    const char *text;
    struct box box;
};

struct labels {
    struct label items[MAX_MARKS];
    size_t count;
};

static const double LINE = 1.2;

static double across(const struct sketch *sketch, double x)
{
    return ruler_fraction(&sketch->x, x) * sketch->frame.panel_width;
}

static double up(const struct sketch *sketch, double y)
{
    return ruler_fraction(&sketch->y, y) * sketch->frame.panel_height;
}

static bool is_edge(const struct mark *mark)
{
    return isnan(mark->y);
}

/* The same mark in another run, if it lies on the axis. */
static const struct mark *mark_in_run(const struct sketch *sketch, size_t run,
                                      const struct mark *like)
{
    const struct probe_result *probe =
        result_probe(&sketch->overlay->results[run], sketch->chart->probe->name);
    if (probe == sketch->chart->probe)
        return like;
    for (size_t i = 0; probe && i < probe->mark_count; i++) {
        const struct mark *mark = &probe->marks[i];
        double fraction = ruler_fraction(&sketch->x, mark->x);
        if (strcmp(mark->label, like->label) == 0 && is_edge(mark) == is_edge(like) &&
            fraction >= 0 && fraction <= 1)
            return mark;
    }
    return NULL;
}

/* With its value in each run, in the order of the key, while those are few. */
static const char *label_text(const struct sketch *sketch, const struct mark *mark)
{
    struct pool *pool = sketch->pool;
    struct text_list values = {0};
    const char *name = lettering_fit(pool, mark->label, 14);
    if (sketch->overlay->count > MAX_VALUED_RUNS)
        return name;
    for (size_t run = 0; run < sketch->overlay->count; run++) {
        const struct mark *own = mark_in_run(sketch, run, mark);
        const char *value = !own ? "-"
                            : is_edge(own)
                                ? lettering_quantity(pool, own->x, sketch->chart->probe->x.unit)
                                : lettering_quantity(pool, own->y / sketch->y.divisor, "");
        if (!values.count || strcmp(values.items[0], value) != 0)
            text_list_add(&values, pool, "%s", value);
    }
    return pool_printf(pool, strchr(name, ':') ? "%s at %s" : "%s: %s", name,
                       text_list_join(&values, pool, " / "));
}

static bool boxes_meet(struct box one, struct box other)
{
    return one.left < other.right && other.left < one.right && one.bottom < other.top &&
           other.bottom < one.top;
}

static bool meets_label(const struct labels *labels, struct box box)
{
    for (size_t i = 0; i < labels->count; i++)
        if (boxes_meet(labels->items[i].box, box))
            return true;
    return false;
}

static bool meets_series(const struct sketch *sketch, const struct series *series, struct box box)
{
    double limit = up(sketch, series->limit.value);
    if (limit > box.bottom && limit < box.top)
        return true;
    for (size_t i = 0; i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        double x = across(sketch, point->x);
        double y = up(sketch, point->y.value);
        struct box dot = {x - 0.2, x + 0.2, fmin(y, up(sketch, point->y.low)) - 0.2,
                          fmax(y, up(sketch, point->y.high)) + 0.2};
        if (boxes_meet(dot, box))
            return true;
        if (i == 0 || sketch->chart->figure == FIGURE_SCATTER)
            continue;
        /* The part of the line from the point before that lies between the box's sides. */
        double before = across(sketch, point[-1].x);
        double slope = (y - up(sketch, point[-1].y.value)) / (x - before);
        double from = y + slope * (fmax(before, box.left) - x);
        double to = y + slope * (fmin(x, box.right) - x);
        if (boxes_meet((struct box){before, x, fmin(from, to), fmax(from, to)}, box))
            return true;
    }
    return false;
}

static bool is_free(const struct sketch *sketch, const struct labels *labels, struct box box)
{
    const struct frame *frame = &sketch->frame;
    if (box.left < 0 || box.right > frame->panel_width + frame->right || box.bottom < 0 ||
        box.top > frame->panel_height + 0.3 || meets_label(labels, box))
        return false;
    for (size_t i = 0; i < sketch->chart->curve_count; i++)
        if (meets_series(sketch, sketch->chart->curves[i].series, box))
            return false;
    return true;
}

/* The nearest free place above or below the plateau. */
static bool place_plateau(const struct sketch *sketch, const struct labels *labels,
                          struct label *label)
{
    double half = lettering_width(label->text) / 2 + 0.1;
    double least_cost = INFINITY;
    for (int rise = -8; rise <= 8; rise++)
        for (int shift = -8; shift <= 8; shift++) {
            double dx = shift * half / 6;
            double dy = copysign(0.85, rise) + rise * 0.25;
            double cost = hypot(0.5 * dx, dy) + (rise < 0 ? 0.2 : 0);
            double x = across(sketch, label->mark->x) + dx;
            double y = up(sketch, label->mark->y) + dy;
            struct box box = {x - half, x + half, y - LINE / 2, y + LINE / 2};
            if (cost < least_cost && is_free(sketch, labels, box)) {
                least_cost = cost;
                label->box = box;
            }
        }
    return isfinite(least_cost);
}

/* Above the panel, in the lowest row where it can stand over its line. */
static void place_edge(const struct sketch *sketch, const struct labels *labels,
                       struct label *label)
{
    const struct frame *frame = &sketch->frame;
    double width = lettering_width(label->text) + 0.6;
    for (int attempt = 0;; attempt++) {
        static const double shares[] = {0.5, 0.3, 0.7, 0.1, 0.9};
        int row = attempt / (int)COUNT_OF(shares);
        double left =
            across(sketch, label->mark->x) - width * shares[attempt % (int)COUNT_OF(shares)];
        left = fmax(-frame->left, fmin(left, frame->panel_width + frame->right - width));
        double bottom = frame->panel_height + 0.1 + row * (LINE + 0.01);
        label->box = (struct box){left, left + width, bottom, bottom + LINE};
        if (!meets_label(labels, label->box))
            return;
    }
}

static void place_labels(const struct sketch *sketch, struct labels *labels)
{
    const struct chart *chart = sketch->chart;
    labels->count = 0;
    if (chart->by_slot || chart->panels.count > 1)
        return;
    for (size_t i = 0; i < chart->probe->mark_count && i < MAX_MARKS; i++) {
        const struct mark *mark = &chart->probe->marks[i];
        double fraction = ruler_fraction(&sketch->x, mark->x);
        if (!(fraction >= 0 && fraction <= 1) ||
            (is_edge(mark) ? sketch->overlay->count > MAX_VALUED_RUNS : !chart->first_metric))
            continue;
        struct label label = {.mark = mark, .text = label_text(sketch, mark)};
        if (is_edge(mark) || !place_plateau(sketch, labels, &label))
            place_edge(sketch, labels, &label);
        labels->items[labels->count++] = label;
    }
}

double marks_headroom(const struct sketch *sketch)
{
    struct labels labels;
    place_labels(sketch, &labels);
    double headroom = 0;
    for (size_t i = 0; i < labels.count; i++)
        headroom = fmax(headroom, labels.items[i].box.top - sketch->frame.panel_height + 0.2);
    return headroom;
}

void marks_write(struct sketch *sketch)
{
    struct labels labels;
    place_labels(sketch, &labels);
    FILE *out = sketch->script.out;
    for (const struct label *label = labels.items; label < labels.items + labels.count; label++) {
        struct box box = label->box;
        fprintf(out, "set label %s at graph %.4f, %.4f center front textcolor rgb ink\n",
                script_quote(&sketch->script, label->text),
                (box.left + box.right) / 2 / sketch->frame.panel_width,
                (box.bottom + box.top) / 2 / sketch->frame.panel_height);
        for (size_t run = 0; is_edge(label->mark) && run < sketch->overlay->count; run++) {
            const struct mark *own = mark_in_run(sketch, run, label->mark);
            if (own)
                fprintf(out,
                        "set arrow from first %.9g, graph 0 rto graph 0, 1.01 nohead back "
                        "linewidth 0.7 dashtype 3 linecolor rgb colour(%zu)\n",
                        own->x / sketch->x.divisor, sketch->overlay->count > 1 ? run + 1 : 0);
        }
    }
}
