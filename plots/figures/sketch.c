#include "plots/figures/sketch.h"

#include "plots/figures/lettering.h"
#include "plots/figures/room.h"
#include "reports/base/escape.h"
#include "reports/base/units.h"
#include "reports/result/names.h"

#include <math.h>
#include <string.h>

enum { MAX_NAMED_LIMITS = 3 };

struct drawing sketch_chart(const struct chart *chart, const struct overlay *overlay,
                            struct look look, struct pool *pool)
{
    struct sketch sketch = {.chart = chart,
                            .overlay = overlay,
                            .pool = pool,
                            .frame = {.look = look,
                                      .title = text_or(chart->probe->summary, chart->probe->name),
                                      .panels = chart->panels}};
    if (chart->figure == FIGURE_MAP)
        return sketch_map(&sketch);
    return chart->figure == FIGURE_BARS ? sketch_bars(&sketch) : sketch_lines(&sketch);
}

struct span sketch_values(const struct chart *chart, bool intervals_and_limits)
{
    struct span values = span_empty();
    for (size_t i = 0; i < chart->curve_count; i++) {
        const struct series *series = chart->curves[i].series;
        for (size_t k = 0; k < series->point_count; k++) {
            span_add(&values, series->points[k].y.value);
            if (intervals_and_limits) {
                span_add(&values, series->points[k].y.low);
                span_add(&values, series->points[k].y.high);
                span_add(&values, series->limit.value);
            }
        }
    }
    return values;
}

/* Limits that follow from a measured clock differ in their last digits. */
static bool same_limit(struct limit one, struct limit other)
{
    return one.nominal == other.nominal && fabs(one.value - other.value) <= 0.003 * one.value;
}

/* A limit takes the colour of its curve, or grey if curves of several colours share it. */
static size_t limit_colour(const struct chart *chart, const struct chart_curve *curve)
{
    for (size_t i = 0; i < chart->curve_count; i++)
        if (chart->curves[i].colour != curve->colour &&
            same_limit(curve->series->limit, chart->curves[i].series->limit))
            return 0;
    return chart->curve_count > 1 ? curve->colour : 0;
}

/* Whether no earlier curve, of the same panel if asked for, has this curve's limit. */
static bool limit_is_new(const struct chart *chart, const struct chart_curve *curve, bool in_panel)
{
    for (const struct chart_curve *other = chart->curves; other < curve; other++)
        if ((!in_panel || other->panel == curve->panel) &&
            same_limit(other->series->limit, curve->series->limit))
            return false;
    return !isnan(curve->series->limit.value);
}

/* Names the level that a limit belongs to, since caches may serve some points faster. */
static const char *limited_level(const struct series *series, struct pool *pool)
{
    for (size_t i = 0; i < series->point_count; i++) {
        const char *level = fact_text(series->points[i].facts, "served_by");
        if (level && !strstr(level, "cache"))
            return pool_printf(pool, "%s ", name_in_words(level, pool));
    }
    return "";
}

static bool has_failed_point(const struct series *series)
{
    for (size_t i = 0; i < series->point_count; i++)
        if (point_has_failed(&series->points[i]))
            return true;
    return false;
}

void sketch_fill_key(struct sketch *sketch, const char *sample)
{
    const struct chart *chart = sketch->chart;
    struct pool *pool = sketch->pool;
    struct key *key = &sketch->frame.key;
    struct key limits = {0};
    key->period = sketch->overlay->count;
    bool failed = false;
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++) {
        key_add(key, (struct key_entry){curve->title, sample, curve->colour, curve->shape}, pool);
        failed |= has_failed_point(curve->series);
        struct limit limit = curve->series->limit;
        if (limits.count > MAX_NAMED_LIMITS || !limit_is_new(chart, curve, false))
            continue;
        const char *text = pool_printf(pool, "%s%slimit, %s", limit.nominal ? "nominal " : "",
                                       limited_level(curve->series, pool),
                                       lettering_quantity(pool, limit.value, chart->metric->unit));
        key_add(&limits, (struct key_entry){text, "limit", limit_colour(chart, curve), 0}, pool);
    }
    if (limits.count > MAX_NAMED_LIMITS)
        key_add(key, (struct key_entry){"limits", "limit", 0, 0}, pool);
    else
        for (size_t i = 0; i < limits.count; i++)
            key_add(key, limits.entries[i], pool);
    if (failed)
        key_add(key, (struct key_entry){"failed", "failed", 0, 0}, pool);
}

void sketch_open(struct sketch *sketch)
{
    const struct chart *chart = sketch->chart;
    struct pool *pool = sketch->pool;
    struct script *script = &sketch->script;
    script_open(script, chart->name, sketch->frame.canvas, pool);
    frame_write(&sketch->frame, script);

    struct text_list firsts = {0}, colours = {0}, shapes = {0}, limits = {0}, limit_colours = {0};
    for (size_t i = 0; i < chart->curve_count; i++) {
        const struct chart_curve *curve = &chart->curves[i];
        bool limited = limit_is_new(chart, curve, true);
        if (curve->panel == firsts.count)
            text_list_add(&firsts, pool, "%zu", i + 1);
        text_list_add(&colours, pool, "%zu", curve->colour);
        text_list_add(&shapes, pool, "%zu", curve->shape);
        text_list_add(&limits, pool, limited ? "%.7g" : "NaN",
                      curve->series->limit.value / sketch->y.divisor);
        text_list_add(&limit_colours, pool, "%zu", limited ? limit_colour(chart, curve) : 0);
    }
    text_list_add(&firsts, pool, "%zu", chart->curve_count + 1);
    fputs("# ---- The curves: curve c is block c of the data, counted from 1 ----\n", script->out);
    script_array(script, "first_curve", &firsts);
    script_array(script, "curve_colour", &colours);
    script_array(script, "curve_shape", &shapes);
    script_array(script, "curve_limit", &limits);
    script_array(script, "limit_colour", &limit_colours);
}

static void write_number(FILE *out, double number)
{
    fprintf(out, isfinite(number) ? "%.10g " : "NaN ", number);
}

/* Markers that touch would hide the line and its dashes. `last` is the latest point with one. */
static bool has_room_for_marker(const struct sketch *sketch, const struct point *last,
                                const struct point *point)
{
    if (!last || sketch->chart->figure != FIGURE_LINES || sketch->chart->by_slot)
        return true;
    double spacing = sketch->overlay->count > 3 ? 1.5 : 0.62;
    return !(hypot(room_across(sketch, point->x) - room_across(sketch, last->x),
                   room_up(sketch, point->y.value) - room_up(sketch, last->y.value)) < spacing);
}

/* A line to a far outlier among close points would claim values that nobody measured. */
static bool follows_a_gap(const struct sketch *sketch, const struct series *series, size_t index)
{
    if (index < 3 || sketch->chart->by_slot || sketch->x.log)
        return false;
    const struct point *point = &series->points[index];
    double gap = point->x - point[-1].x;
    return gap > 10 * (point[-1].x - point[-3].x) &&
           gap > (sketch->x.range.most - sketch->x.range.least) / 3;
}

static void write_curve(const struct sketch *sketch, const struct chart_curve *curve, FILE *out)
{
    const struct chart *chart = sketch->chart;
    struct pool *pool = sketch->pool;
    fprintf(out, "# %s", sketch->overlay->names[curve->run]);
    const char *param;
    json_t *value;
    json_object_foreach(curve->series->params, param, value) fprintf(
        out, ", %s", escape_terminal(pool, name_of_param(curve->probe, param, value, pool)));
    fputc('\n', out);
    const struct point *marked = NULL;
    for (size_t i = 0; i < curve->series->point_count; i++) {
        const struct point *point = &curve->series->points[i];
        struct estimate y = estimate_scaled(point->y, 1 / sketch->y.divisor);
        double position = chart_position(chart, curve, point->x);
        fputs(follows_a_gap(sketch, curve->series, i) ? "\n" : "", out);
        write_number(out, chart->by_slot ? position : position / sketch->x.divisor);
        write_number(out, y.value);
        write_number(out, isnan(y.low) ? y.value : y.low);
        write_number(out, isnan(y.high) ? y.value : y.high);
        marked = has_room_for_marker(sketch, marked, point) ? point : marked;
        fprintf(out, "%d %d", point_has_failed(point), marked == point);
        if (chart->by_slot)
            fprintf(out, " # %s", escape_terminal(pool, chart->slots[(size_t)position].label));
        fputc('\n', out);
    }
    fputs("\n\n", out);
}

static const char *column_title(const char *name, const char *unit, double divisor,
                                struct pool *pool)
{
    return escape_terminal(pool, lettering_title(pool, name, units_multiple(divisor, unit).symbol));
}

struct drawing sketch_close(struct sketch *sketch, const char *body)
{
    const struct chart *chart = sketch->chart;
    const struct axis *x = &chart->probe->x;
    struct pool *pool = sketch->pool;
    struct text data;
    FILE *out = text_open(&data);
    fprintf(out,
            "# Written by memstrata, from the probe %s.\n# Column 1: %s\n# Column 2: %s\n"
            "# Columns 3 and 4: its 95%% interval\n# Column 5: 1 if the point failed\n"
            "# Column 6: 1 if it has a marker\n",
            escape_terminal(pool, chart->probe->name),
            chart->by_slot ? "the place on the axis of what follows the #"
                           : column_title(x->name, x->unit, sketch->x.divisor, pool),
            column_title(chart->metric->name, chart->metric->unit, sketch->y.divisor, pool));
    for (size_t i = 0; i < chart->curve_count; i++)
        write_curve(sketch, &chart->curves[i], out);
    return (struct drawing){.name = chart->name,
                            .script = script_close(&sketch->script, body),
                            .data = text_close(&data, pool)};
}
