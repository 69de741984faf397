#include "plots/figures/trend.h"

#include "reports/base/units.h"
#include "reports/gate/trend/events.h"

extern const char embedded_trend_gp[];

/* A longer history is drawn as the lowest, middle and highest run of each of this many stretches.
 */
enum { MOST_STRETCHES = 100 };

static const double width_in = 5.25, height_in = 2.1, font_pt = 9;

/* What a row of the data stands for; trend.gp has the same numbers. */
enum row_kind { ROW_RUN, ROW_SPIKE, ROW_LEVEL, ROW_CHANGE, ROW_HOLDING_CHANGE };

struct rows {
    FILE *out;
    const struct trend_series *series;
    double unit;
};

static void write_row(const struct rows *rows, enum row_kind kind, size_t index, double value)
{
    fprintf(rows->out, "%d %.0f %.7g\n", kind, rows->series->samples[index].run->time_s,
            value / rows->unit);
}

static void write_runs(const struct rows *rows)
{
    const struct trend_series *series = rows->series;
    const struct trend_sample *samples = series->samples;
    size_t stretch = (series->sample_count + MOST_STRETCHES - 1) / MOST_STRETCHES;
    for (size_t first = 0; first < series->sample_count; first += stretch) {
        size_t lowest = first;
        size_t highest = first;
        size_t end = smaller(first + stretch, series->sample_count);
        size_t middle = (first + end) / 2;
        for (size_t i = first; i < end; i++) {
            lowest = samples[i].value < samples[lowest].value ? i : lowest;
            highest = samples[i].value >= samples[highest].value ? i : highest;
        }
        write_row(rows, ROW_RUN, lowest, samples[lowest].value);
        if (highest != lowest)
            write_row(rows, ROW_RUN, highest, samples[highest].value);
        if (middle != lowest && middle != highest)
            write_row(rows, ROW_RUN, middle, samples[middle].value);
    }
}

/* Only the corners of the level's line. */
static void write_level(const struct rows *rows)
{
    const double *levels = rows->series->levels;
    size_t count = rows->series->sample_count;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || i + 1 == count || levels[i] != levels[i - 1] || levels[i] != levels[i + 1])
            write_row(rows, ROW_LEVEL, i, levels[i]);
}

static void write_changes(const struct rows *rows)
{
    const struct trend_series *series = rows->series;
    for (size_t i = 0; i < series->change_count; i++) {
        struct change_point point = series->changes[i].point;
        if (point.kind == CHANGE_SPIKE) {
            write_row(rows, ROW_SPIKE, point.first, point.after);
            continue;
        }
        bool holds = trend_weight(series, &series->changes[i]) == TREND_HOLDS;
        enum row_kind kind = holds ? ROW_HOLDING_CHANGE : ROW_CHANGE;
        fputc('\n', rows->out);
        write_row(rows, kind, point.first - 1, point.before);
        write_row(rows, kind, point.last, point.after);
        fputc('\n', rows->out);
    }
}

/* The axis spans at least the smallest reported change each way, so that noise looks small. */
static void set_ranges(struct script *script, const struct trend_gpu *gpu, const struct rows *rows)
{
    const struct trend_series *series = rows->series;
    double level = series->levels[0];
    double reach = level != 0 ? fabs(level) * fmin(1, fmax(series->least, 0.005)) : rows->unit;
    double low = level - reach;
    double high = level + reach;
    for (size_t i = 0; i < series->sample_count; i++) {
        low = fmin(low, series->samples[i].value);
        high = fmax(high, series->samples[i].value);
    }
    script_number(script, "lowest", low / rows->unit);
    script_number(script, "highest", high / rows->unit);
    fprintf(script->out, "first_time = %.1f\nlast_time = %.1f\n", gpu->first->time_s,
            fmax(gpu->last->time_s, gpu->first->time_s + 10));
}

struct drawing trend_figure(const struct trend_gpu *gpu, const struct trend_series *series,
                            const char *name, struct pool *pool)
{
    struct multiple multiple = units_multiple(series->levels[0], series->finding.unit);
    struct text data;
    struct rows rows = {text_open(&data), series, multiple.size};
    fputs("# kind of row, seconds since 1970, value\n", rows.out);
    write_runs(&rows);
    write_level(&rows);
    write_changes(&rows);

    struct script script;
    script_open(&script, name, (struct canvas){FORMAT_SVG, width_in, height_in, font_pt}, pool);
    script_text(&script, "unit", multiple.symbol);
    set_ranges(&script, gpu, &rows);
    return (struct drawing){name, script_close(&script, embedded_trend_gp),
                            text_close(&data, pool)};
}
