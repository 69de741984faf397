#include "plots/parts/marks.h"

#include "plots/parts/captions.h"
#include "plots/parts/text_metrics.h"

#include <string.h>

/* With more runs than MAX_VALUED_RUNS, a label has no values, and edges are left out. */
enum { MAX_MARKS = 32, MAX_VALUED_RUNS = 2 };
/* Plateaus that lie within this share of each other are labelled with one value. */
static const double SAME_SHARE = 0.005;

static bool is_edge(const struct mark *mark)
{
    return isnan(mark->y);
}

static bool is_on_axes(const struct chart_figure *figure, const struct mark *mark)
{
    double fraction = axis_fraction(&figure->x, mark->x);
    double height = is_edge(mark) ? 0 : axis_fraction(&figure->y, mark->y);
    return fraction >= 0 && fraction <= 1 && height >= 0 && height <= 1;
}

static const struct mark *find_mark(const struct probe_result *probe, const char *label, bool edge)
{
    for (size_t i = 0; i < probe->mark_count; i++)
        if (strcmp(probe->marks[i].label, label) == 0 && is_edge(&probe->marks[i]) == edge)
            return &probe->marks[i];
    return NULL;
}

/* The run's own version of a mark of the chart's probe, or NULL. */
static const struct mark *mark_in_run(const struct chart_figure *figure, size_t run,
                                      const struct mark *like)
{
    const struct chart *chart = figure->chart;
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++) {
        if (curve->run != run)
            continue;
        if (curve->probe == chart->probe)
            return is_on_axes(figure, like) ? like : NULL;
        const struct mark *mark = find_mark(curve->probe, like->label, is_edge(like));
        return mark && is_on_axes(figure, mark) ? mark : NULL;
    }
    return NULL;
}

/* The mark's x or y in each run, or once where the runs agree. */
static const char *values_text(const struct chart_figure *figure, const struct mark *like,
                               bool of_x)
{
    struct pool *pool = figure->pool;
    struct text_list values = {0};
    const struct mark *first = mark_in_run(figure, 0, like);
    for (size_t run = 0; run < figure->overlay->count; run++) {
        const struct mark *mark = mark_in_run(figure, run, like);
        const char *value = !mark  ? "-"
                            : of_x ? caption_round(pool, mark->x, figure->chart->probe->x.unit)
                                   : caption_round(pool, mark->y / figure->y.divisor, "");
        bool agrees = first && mark && !of_x && fabs(mark->y / first->y - 1) < SAME_SHARE;
        if (run == 0 || (!agrees && strcmp(value, values.items[0]) != 0))
            text_list_add(&values, pool, "%s", value);
    }
    return values.count ? caption_join(values, pool) : "";
}

static const char *mark_name(const struct chart_figure *figure, const struct mark *mark)
{
    return text_fit(figure->pool, mark->label, 14);
}

static const char *mark_text(const struct chart_figure *figure, const struct mark *mark)
{
    const char *name = mark_name(figure, mark);
    if (figure->overlay->count > MAX_VALUED_RUNS)
        return name;
    const char *value = values_text(figure, mark, is_edge(mark));
    /* The edge of a plateau that has its own label needs no name. */
    if (is_edge(mark) && find_mark(figure->chart->probe, mark->label, false))
        return value;
    return pool_printf(figure->pool, strchr(name, ':') ? "%s at %s" : "%s: %s", name, value);
}

/* The lines of an edge, one for each run, are one pole. */
static size_t add_edge_pole(struct annotator *annotator, const struct mark *mark)
{
    struct span across = span_empty();
    for (size_t run = 0; run < annotator->figure->overlay->count; run++) {
        const struct mark *own = mark_in_run(annotator->figure, run, mark);
        span_add(&across, own ? annotator_across_em(annotator, own->x) : NAN);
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
    annotator_label_pole(annotator, mark_text(figure, mark), pole, mark->x);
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
        double x = annotator_across_em(annotator, own->x);
        double y = annotator_up_em(annotator, own->y);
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
                             values_text(figure, mark, true));
}

/* A plateau's value goes below its name where that is nearer to it, or clear of the edges. */
static bool label_plateau(struct annotator *annotator, const struct mark *mark, double x, double y)
{
    const struct chart_figure *figure = annotator->figure;
    const char *name = mark_name(figure, mark);
    const char *value = values_text(figure, mark, false);
    const char *at = place_in_data(figure, mark);
    struct box box;
    bool stacked;
    if (!label_place_name_and_value(&annotator->space, name, value, x, y, &box, &stacked))
        return false;
    double middle = (box.bottom + box.top) / 2;
    if (stacked) {
        annotator_label(annotator, name, at, x, y,
                        (struct box){box.left, box.right, middle, box.top});
        box.top = middle;
    }
    annotator_label(annotator, stacked ? value : mark_text(figure, mark), at, x, y, box);
    return true;
}

/* Takes the longest text that has room near the mark, or else goes above the panel. */
static void label_point(struct annotator *annotator, const struct mark *mark)
{
    const struct chart_figure *figure = annotator->figure;
    const char *texts[] = {figure->chart->figure == FIGURE_TRADEOFF ? ring_knee(annotator, mark)
                                                                    : NULL,
                           mark_text(figure, mark), mark_name(figure, mark)};
    double x = annotator_across_em(annotator, mark->x);
    double y = annotator_up_em(annotator, mark->y);
    if (!texts[0] && figure->overlay->count <= MAX_VALUED_RUNS &&
        label_plateau(annotator, mark, x, y))
        return;
    struct box box;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i] && label_place_near(&annotator->space, texts[i], x, y, &box)) {
            annotator_label(annotator, texts[i], place_in_data(figure, mark), x, y, box);
            return;
        }
    size_t pole = label_space_add_pole(&annotator->space, x, x);
    annotator_label_pole(annotator, mark_name(figure, mark), pole, mark->x);
}

void marks_label(struct annotator *annotator)
{
    const struct chart_figure *figure = annotator->figure;
    const struct mark *marks = figure->chart->probe->marks;
    size_t count = smaller(figure->chart->probe->mark_count, MAX_MARKS);
    bool with_edges = figure->overlay->count <= MAX_VALUED_RUNS;
    size_t poles[MAX_MARKS] = {0};
    for (size_t i = 0; i < count; i++)
        if (with_edges && is_edge(&marks[i]) && is_on_axes(figure, &marks[i]))
            poles[i] = add_edge_pole(annotator, &marks[i]);
    for (size_t i = 0; i < count; i++)
        if (with_edges && is_edge(&marks[i]) && is_on_axes(figure, &marks[i]))
            label_edge(annotator, &marks[i], poles[i]);
    for (size_t i = 0; i < count; i++)
        if (!is_edge(&marks[i]) && is_on_axes(figure, &marks[i]))
            label_point(annotator, &marks[i]);
}
