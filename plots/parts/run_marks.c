#include "plots/parts/run_marks.h"

#include "plots/parts/captions.h"

#include <string.h>

/* Plateaus that lie within this share of each other are labelled with one value. */
static const double SAME_SHARE = 0.005;

bool mark_is_edge(const struct mark *mark)
{
    return isnan(mark->y);
}

static bool is_on_axes(const struct chart_figure *figure, const struct mark *mark)
{
    double fraction = axis_fraction(&figure->x, mark->x);
    double height = mark_is_edge(mark) ? 0 : axis_fraction(&figure->y, mark->y);
    return fraction >= 0 && fraction <= 1 && height >= 0 && height <= 1;
}

static const struct mark *find_mark(const struct probe_result *probe, const char *label, bool edge)
{
    for (size_t i = 0; i < probe->mark_count; i++)
        if (strcmp(probe->marks[i].label, label) == 0 && mark_is_edge(&probe->marks[i]) == edge)
            return &probe->marks[i];
    return NULL;
}

/* Whether a label is that of a part, as "L2 near" is of "L2". */
static bool is_part_of(const char *part, const char *whole)
{
    size_t length = strlen(whole);
    return strncmp(part, whole, length) == 0 && part[length] == ' ' &&
           !strchr(part + length + 1, ' ');
}

/* One run's plateau may be a whole level, and another's a part of it, on the same series. */
static const struct mark *find_counterpart(const struct probe_result *probe,
                                           const struct mark *like)
{
    const struct mark *found = find_mark(probe, like->label, mark_is_edge(like));
    for (size_t i = 0; !found && !mark_is_edge(like) && i < probe->mark_count; i++) {
        const struct mark *mark = &probe->marks[i];
        bool same_series = mark->params == like->params || json_equal(mark->params, like->params);
        if (!mark_is_edge(mark) && same_series &&
            (is_part_of(mark->label, like->label) || is_part_of(like->label, mark->label)))
            found = mark;
    }
    return found;
}

/* NULL if the run has no curve in the chart. */
static const struct probe_result *probe_of_run(const struct chart *chart, size_t run)
{
    for (size_t i = 0; i < chart->curve_count; i++)
        if (chart->curves[i].run == run)
            return chart->curves[i].probe;
    return NULL;
}

const struct mark *mark_in_run(const struct chart_figure *figure, size_t run,
                               const struct mark *like)
{
    const struct probe_result *probe = probe_of_run(figure->chart, run);
    if (!probe)
        return NULL;
    const struct mark *mark = find_counterpart(probe, like);
    for (size_t i = 0; i < probe->mark_count; i++)
        mark = like == &probe->marks[i] ? like : mark;
    return mark && is_on_axes(figure, mark) ? mark : NULL;
}

const char *mark_values_text(const struct chart_figure *figure, const struct mark *like, bool of_x)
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

/* The whole's label, where any run has the whole. */
static const char *shared_label(const struct chart_figure *figure, const struct mark *mark)
{
    for (size_t run = 0; run < figure->overlay->count; run++) {
        const struct mark *own = mark_in_run(figure, run, mark);
        if (own && is_part_of(mark->label, own->label))
            return own->label;
    }
    return mark->label;
}

const char *mark_name(const struct chart_figure *figure, const struct mark *mark)
{
    return text_fit(figure->pool, shared_label(figure, mark), 14);
}

const char *mark_text(const struct chart_figure *figure, const struct mark *mark)
{
    const char *name = mark_name(figure, mark);
    if (figure->overlay->count > MAX_VALUED_RUNS)
        return name;
    const char *value = mark_values_text(figure, mark, mark_is_edge(mark));
    /* The edge of a plateau that has its own label needs no name. */
    const struct mark *plateau = find_mark(figure->chart->probe, mark->label, false);
    if (mark_is_edge(mark) && plateau && shared_label(figure, plateau) == plateau->label)
        return value;
    return pool_printf(figure->pool, strchr(name, ':') ? "%s at %s" : "%s: %s", name, value);
}

size_t marks_choose(const struct chart_figure *figure, const struct mark *marks[MAX_MARKS])
{
    size_t count = 0;
    for (size_t run = 0; run < figure->overlay->count; run++) {
        const struct probe_result *probe = probe_of_run(figure->chart, run);
        for (size_t i = 0; probe && i < smaller(probe->mark_count, MAX_MARKS); i++) {
            const struct mark *mark = &probe->marks[i];
            bool wanted = count < MAX_MARKS && is_on_axes(figure, mark) &&
                          (!mark_is_edge(mark) || figure->overlay->count <= MAX_VALUED_RUNS);
            for (size_t earlier = 0; wanted && earlier < run; earlier++)
                wanted = !mark_in_run(figure, earlier, mark);
            if (wanted)
                marks[count++] = mark;
        }
    }
    return count;
}
