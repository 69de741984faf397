#include "plots/figures/fleet.h"

#include "plots/gnuplot/folder.h"
#include "reports/base/escape.h"
#include "reports/base/units.h"

#include <math.h>

extern const char embedded_fleet_gp[];

/* Losses are in allowances, so that every finding shares one axis. The outermost bins also take
 * what lies beyond them. Bins keep the figure small however many GPUs there are. */
enum { REACH = 3, BINS_PER_ALLOWANCE = 20, MIDDLE_BIN = REACH * BINS_PER_ALLOWANCE };

static const double font_pt = 9, row_em = 1.5, margins_em = 9, width_in = 11;

struct rows {
    struct text_list ids, medians, culprits;
    FILE *data;
};

static double loss_of(const struct fleet_column *column, const struct fleet_sample *sample)
{
    return rule_loss(rule_change(column->median, sample->value), column->finding.better);
}

static void write_histogram(FILE *data, size_t row, const struct fleet_column *column)
{
    size_t counts[2][2 * MIDDLE_BIN + 1] = {{0}}; /* of sound GPUs, and of outliers */
    size_t tallest = 0;
    for (size_t i = 0; i < column->sample_count; i++) {
        const struct fleet_sample *sample = &column->samples[i];
        double loss = loss_of(column, sample);
        if (isnan(loss))
            continue;
        double allowances = loss == 0 ? 0 : fmax(-REACH, fmin(REACH, loss / column->allowance));
        size_t *count =
            &counts[sample->outlier][MIDDLE_BIN + lround(allowances * BINS_PER_ALLOWANCE)];
        if (++*count > tallest)
            tallest = *count;
    }
    for (int outlier = 0; outlier < 2; outlier++)
        for (int bin = 0; bin <= 2 * MIDDLE_BIN; bin++)
            if (counts[outlier][bin])
                fprintf(data, "%zu %.2f %zu %zu %d\n", row,
                        (double)(bin - MIDDLE_BIN) / BINS_PER_ALLOWANCE, counts[outlier][bin],
                        tallest, outlier);
}

/* The host of the worst outlier, and how many more there are. */
static const char *culprits(const struct fleet *fleet, const struct fleet_column *column)
{
    const struct fleet_sample *worst = NULL;
    size_t count = 0;
    for (size_t i = 0; i < column->sample_count; i++) {
        const struct fleet_sample *sample = &column->samples[i];
        count += sample->outlier;
        if (sample->outlier && (!worst || loss_of(column, sample) > loss_of(column, worst)))
            worst = sample;
    }
    if (!worst)
        return "";
    const struct fleet_member *member = &fleet->members[worst->member];
    const char *name = text_or(member->host, text_or(member->uuid, member->path));
    return pool_printf(fleet->pool, "%.24s%s", name,
                       count > 1 ? pool_printf(fleet->pool, " and %zu more", count - 1) : "");
}

static void add_row(struct rows *rows, const struct fleet *fleet, const struct fleet_column *column)
{
    struct pool *pool = fleet->pool;
    text_list_add(&rows->ids, pool, "%s", column->finding.id);
    text_list_add(&rows->medians, pool, "%s, %.3g%%",
                  units_format(column->median, column->finding.unit).text, 100 * column->allowance);
    text_list_add(&rows->culprits, pool, "%s", culprits(fleet, column));
    write_histogram(rows->data, rows->ids.count, column);
}

/* Makes a model's script and data. False if the model has no judged finding. */
static bool draft(const struct fleet *fleet, const struct fleet_model *model,
                  struct drawing *drawing)
{
    struct pool *pool = fleet->pool;
    struct text data;
    struct rows rows = {.data = text_open(&data)};
    fputs("# row, loss in allowances, files in this bin, files in the tallest bin, outliers\n",
          rows.data);
    for (size_t i = 0; i < model->column_count; i++)
        if (model->columns[i].shown && !isnan(model->columns[i].allowance))
            add_row(&rows, fleet, &model->columns[i]);
    drawing->data = text_close(&data, pool);

    double height_in = (margins_em + row_em * (double)rows.ids.count) * font_pt / 72;
    struct script script;
    script_open(&script, drawing->name, (struct canvas){FORMAT_SVG, width_in, height_in, font_pt},
                pool);
    script_text(
        &script, "heading",
        pool_printf(pool, "%s: %s", model->name, verdict_count(pool, model->member_count, "file")));
    script_number(&script, "reach", REACH);
    script_number(&script, "bin_width", 1.0 / BINS_PER_ALLOWANCE);
    script_texts(&script, "ids", &rows.ids);
    script_texts(&script, "medians", &rows.medians);
    script_texts(&script, "culprits", &rows.culprits);
    drawing->script = script_close(&script, embedded_fleet_gp);
    return rows.ids.count > 0;
}

bool fleet_plot(const struct fleet *fleet, const char *folder, struct failure *failure)
{
    struct pool *pool = fleet->pool;
    struct drawing *drawings = pool_alloc(pool, fleet->model_count, sizeof *drawings);
    size_t count = 0;
    for (size_t i = 0; i < fleet->model_count; i++) {
        /* The number keeps apart models whose names differ only in what a file name drops. */
        drawings[count].name =
            escape_file_name(pool, pool_printf(pool, "fleet-%zu-%s", i + 1, fleet->models[i].name));
        count += draft(fleet, &fleet->models[i], &drawings[count]);
    }
    if (count == 0)
        return FAIL(failure, "there is nothing to plot: no finding was judged");
    return folder_write_figures(folder, drawings, count, FORMAT_SVG, pool, &(struct text_list){0},
                                failure);
}
