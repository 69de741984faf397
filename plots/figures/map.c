#include "plots/figures/lettering.h"
#include "plots/figures/sketch.h"

#include <math.h>

extern const char embedded_map_gp[];

/* In ems. A map too wide for its values to be read is cut into bands, one below the other. */
static const double ROW = 1.5, MOST_HEIGHT = 30, SCALE_WIDTH = 5.4;
enum { MAX_BANDS = 3 };

/* Whether writing any value with this many decimals would change it by more than 6%. */
static bool rounding_misleads(const struct sketch *sketch, int decimals)
{
    for (size_t i = 0; i < sketch->chart->curve_count; i++) {
        const struct series *series = sketch->chart->curves[i].series;
        for (size_t k = 0; k < series->point_count; k++) {
            double value = series->points[k].y.value / sketch->y.divisor * pow(10, decimals);
            if (fabs(value - round(value)) > 0.06 * fabs(value))
                return true;
        }
    }
    return false;
}

/* How wide a cell must be to hold any of the values, as map.gp writes them. */
static double cell_width(struct span values, double divisor, bool decimals)
{
    double most = fmax(fabs(values.most), fabs(values.least)) / divisor;
    double digits = fmax(decimals ? 2.5 : 1, floor(log10(most + 0.5)) + 1) + (values.least < 0);
    return 0.15 + 0.56 * digits;
}

/* The title of each variant that any run has. */
static struct text_list row_names(const struct sketch *sketch, struct text_list *curve_rows)
{
    const struct chart *chart = sketch->chart;
    struct text_list names = {pool_alloc(sketch->pool, CHART_MAX_SERIES, sizeof(char *)), 0};
    for (const struct chart_curve *curve = chart->curves;
         curve < chart->curves + chart->curve_count; curve++) {
        names.items[curve->variant] =
            lettering_fit(sketch->pool, curve->title, frame_width(sketch->frame.look) * 0.35);
        names.count = curve->variant < names.count ? names.count : curve->variant + 1;
        text_list_add(curve_rows, sketch->pool, "%zu", curve->variant);
    }
    return names;
}

static void write_columns(struct sketch *sketch, size_t bands, size_t columns)
{
    struct text_list names = {0}, places = {0};
    for (size_t band = 0; band < bands; band++) {
        struct ruler ruler = ruler_of_slots(sketch->chart, band * columns, columns,
                                            sketch->frame.panel_width, sketch->pool);
        for (size_t i = 0; i < ruler.tic_count; i++) {
            text_list_add(&names, sketch->pool, "%s", ruler.tics[i].label);
            text_list_add(&places, sketch->pool, "%.0f", ruler.tics[i].at);
        }
    }
    script_number(&sketch->script, "bands", (double)bands);
    script_number(&sketch->script, "band_columns", (double)columns);
    script_texts(&sketch->script, "column_name", &names);
    script_array(&sketch->script, "column_at", &places);
}

struct drawing sketch_map(struct sketch *sketch)
{
    const struct chart *chart = sketch->chart;
    struct pool *pool = sketch->pool;
    struct frame *frame = &sketch->frame;
    struct text_list curve_rows = {0};
    struct text_list rows = row_names(sketch, &curve_rows);
    struct span values = sketch_values(chart, false);
    struct ruler_request scale = {
        chart->metric->name, chart->metric->unit, values, values.most > 8 * values.least, true, 5};
    sketch->y = ruler_make(scale, pool);

    frame->x_title = ruler_of_slots(chart, 0, 1, 100, pool).title;
    frame->left = lettering_widest(&rows) + 0.5;
    frame->right = 0.5;
    frame->above = 0.3;
    frame->below = 1.6;
    frame->aside = ruler_label_width(&sketch->y) + SCALE_WIDTH - 2;
    frame->least_width = frame->least_height = INFINITY;
    frame->wanted_height = fmin(ROW * (double)rows.count, MOST_HEIGHT);
    frame_place(frame);

    bool decimals = rounding_misleads(sketch, 0);
    double needed = cell_width(values, sketch->y.divisor, decimals) * (double)chart->slot_count;
    size_t bands = (size_t)ceil(needed / frame->panel_width);
    bool with_values = bands <= MAX_BANDS && ROW * (double)rows.count <= MOST_HEIGHT &&
                       !rounding_misleads(sketch, 1);
    bands = with_values ? bands : 1;
    frame->panels = (struct text_list){0};
    for (size_t i = 0; i < chart->panels.count * bands; i++)
        text_list_add(&frame->panels, pool, "%s", i % bands ? "" : chart->panels.items[i / bands]);
    frame->wanted_height = fmax(frame->wanted_height, 6.0 / (double)frame->panels.count);
    frame_place(frame);
    scale.length = fmin(12, frame->height - frame->top - 4);
    sketch->y = ruler_make(scale, pool);

    sketch_open(sketch);
    struct script *script = &sketch->script;
    script_number(script, "rows", (double)rows.count);
    script_texts(script, "row_name", &rows);
    script_array(script, "curve_row", &curve_rows);
    write_columns(sketch, bands, (chart->slot_count + bands - 1) / bands);
    script_number(script, "with_values", with_values);
    script_number(script, "decimals", decimals);
    script_text(script, "scale_title", lettering_fit(pool, sketch->y.title, frame->height));
    script_number(script, "scale_title_width", lettering_width(sketch->y.title));
    struct span range = sketch->y.range;
    script_number(script, "dark_from",
                  (sketch->y.log ? range.least * pow(range.most / range.least, 0.6)
                                 : range.least + 0.6 * (range.most - range.least)) /
                      sketch->y.divisor);
    ruler_write(&sketch->y, "cb", script);
    return sketch_close(sketch, embedded_map_gp);
}
