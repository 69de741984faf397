#include "plots/figures/chart_kinds.h"

#include "reports/base/escape.h"

#include <stdlib.h>

extern const char embedded_palette_gp[], embedded_slice_map_gp[];

enum { MOST_SLICES = 512, MOST_SMS = 1024, MOST_CYCLES = 1 << 16 };
/* Neighbouring cells of one shade are drawn as one, which keeps the files small. */
enum { SHADES = 12 };

static const json_t *latencies_of(const struct chart_curve *curve)
{
    const json_t *rows = json_object_get(curve->series->points[0].facts, "slice_latencies");
    size_t sms = json_array_size(json_array_get(rows, 0));
    bool is_sound = sms > 0 && sms <= MOST_SMS && json_array_size(rows) <= MOST_SLICES;
    for (size_t slice = 0; is_sound && slice < json_array_size(rows); slice++)
        for (size_t sm = 0; is_sound && sm < sms; sm++) {
            json_int_t cycles = json_integer_value(json_array_get(json_array_get(rows, slice), sm));
            is_sound = cycles > 0 && cycles < MOST_CYCLES;
        }
    return is_sound ? rows : NULL;
}

bool slice_map_suits(const struct chart *chart)
{
    bool any = false;
    for (size_t i = 0; chart->probe->figure == FIGURE_SLICE_MAP && i < chart->curve_count; i++)
        any = any || latencies_of(&chart->curves[i]);
    return any && chart->curve_count <= CHART_MAX_RUNS;
}

static double cycles_at(const json_t *rows, size_t slice, size_t sm)
{
    return json_number_value(json_array_get(json_array_get(rows, slice), sm));
}

struct place_in_order {
    size_t index;
    double cycles;
};

static int nearest_first(const void *left, const void *right)
{
    const struct place_in_order *a = left;
    const struct place_in_order *b = right;
    return a->cycles != b->cycles ? (a->cycles > b->cycles ? 1 : -1) : a->index > b->index ? 1 : -1;
}

/* The SMs by their latency to one slice, or the slices by theirs from one SM. */
static struct place_in_order *in_order(const json_t *rows, bool of_sms, size_t other,
                                       struct pool *pool)
{
    size_t count = json_array_size(of_sms ? json_array_get(rows, 0) : rows);
    struct place_in_order *places = pool_alloc(pool, count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i] =
            (struct place_in_order){i, cycles_at(rows, of_sms ? other : i, of_sms ? i : other)};
    qsort(places, count, sizeof *places, nearest_first);
    return places;
}

static double shade_of(double cycles, struct span all)
{
    double step = fmax(1, (all.most - all.least) / SHADES);
    return all.least + step * (fmin(floor((cycles - all.least) / step), SHADES - 1) + 0.5);
}

static void write_cells(const json_t *rows, struct span all, FILE *data, struct pool *pool)
{
    size_t slice_count = json_array_size(rows);
    size_t sm_count = json_array_size(json_array_get(rows, 0));
    /* The slice that is furthest from some SM lies at one end of the chip. */
    size_t end_slice = in_order(rows, false, 0, pool)[slice_count - 1].index;
    const struct place_in_order *sms = in_order(rows, true, end_slice, pool);
    const struct place_in_order *slices = in_order(rows, false, sms[0].index, pool);
    for (size_t row = 0; row < slice_count; row++)
        for (size_t left = 0, right = 0; left < sm_count; left = right) {
            double shade = shade_of(cycles_at(rows, slices[row].index, sms[left].index), all);
            while (right < sm_count &&
                   shade_of(cycles_at(rows, slices[row].index, sms[right].index), all) == shade)
                right++;
            fprintf(data, "%zu %zu %zu %.0f\n", left, right, row, shade);
        }
}

static struct span all_cycles(const struct chart *chart)
{
    struct span all = span_empty();
    for (size_t i = 0; i < chart->curve_count; i++) {
        const json_t *rows = latencies_of(&chart->curves[i]);
        for (size_t slice = 0; slice < json_array_size(rows); slice++)
            for (size_t sm = 0; sm < json_array_size(json_array_get(rows, 0)); sm++)
                span_add(&all, cycles_at(rows, slice, sm));
    }
    return all;
}

struct drawing slice_map_drawing(struct chart_figure *figure)
{
    const struct chart *chart = figure->chart;
    struct figure_layout *layout = &figure->layout;
    struct pool *pool = figure->pool;
    struct span all = all_cycles(chart);
    struct text text;
    FILE *data = text_open(&text);
    fprintf(
        data,
        "# Written by memstrata, from the probe %s.\n# Columns 1 and 2: the places of the first "
        "SM, and of the one after the last\n# Column 3: the slice's place\n"
        "# Column 4: cycles, to the nearest of %d shades. The result file has each pair's own.\n",
        escape_terminal(pool, chart->probe->name), SHADES);
    struct text_list ranges = {0};
    layout->panels = (struct text_list){0};
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++) {
        const json_t *rows = latencies_of(curve);
        if (!rows)
            continue;
        const char *run = figure->overlay->names[curve->run];
        write_cells(rows, all, data, pool);
        fprintf(data, "# Above: %s\n\n\n", escape_terminal(pool, run));
        text_list_add(&layout->panels, pool, "%s", figure->overlay->count > 1 ? run : "");
        text_list_add(&ranges, pool, "sms = %zu; slices = %zu",
                      json_array_size(json_array_get(rows, 0)), json_array_size(rows));
    }

    figure->y = axis_make((struct axis_request){"latency", "cycles", all, .upright = true}, pool);
    layout->x_title = "SMs, from one end of the chip";
    layout->y_title = "Slices of L2";
    layout->left = 2.2;
    layout->right = 1;
    layout->above = 0.5;
    layout->below = 1.6;
    layout->aside = axis_label_width_em(&figure->y) + COLOUR_BOX_EM;
    layout->least_width = 14;
    layout->least_height = 9;
    layout_fit(layout);

    struct script *script = &figure->script;
    script_open(script, chart->name, layout->canvas, pool);
    axis_write_range(&figure->y, "cb", script);
    fputs(embedded_palette_gp, script->out);
    fputs(embedded_slice_map_gp, script->out);
    figure_write_colour_box(figure);
    layout_begin(layout, script);
    for (size_t panel = 0; panel < ranges.count; panel++) {
        layout_panel(layout, panel, script);
        fprintf(script->out, "%s; panel = %zu; eval draw_panel\nunset colorbox; unset label 9998\n",
                ranges.items[panel], panel);
    }
    layout_end(layout, script);
    return (struct drawing){
        .name = chart->name, .script = script_close(script, ""), .data = text_close(&text, pool)};
}
