#include "plots/figures/roofline_labels.h"

#include "plots/parts/captions.h"
#include "plots/parts/text_metrics.h"

extern const char embedded_roofline_gp[];

/* With more runs, labels have no values. */
enum { MAX_VALUED_RUNS = 2 };

double roofline_across_em(const struct roofline *roofline, double flop_per_byte)
{
    return axis_fraction(&roofline->x, flop_per_byte) * roofline->layout.panel_width;
}

double roofline_up_em(const struct roofline *roofline, double gflops)
{
    return axis_fraction(&roofline->y, gflops) * roofline->layout.panel_height;
}

double roofline_entry_of(const struct roofline *roofline, double rate)
{
    return fmax(roofline->x.range.least, roofline->y.range.least / rate);
}

/* Such as "DRAM 3240 / 4660 GB/s". A ceiling has no `unit`, since the axis gives it.
 * Runs that lie within 2% have one value. */
static const char *roof_text(const struct roofline *roofline, const struct roof *roof,
                             const char *unit)
{
    struct pool *pool = roofline->pool;
    size_t count = roofline->overlay->count;
    const char *name = text_fit(pool, roof->name, 9);
    if (count > MAX_VALUED_RUNS)
        return name;
    struct text_list values = {0};
    for (size_t run = 0; run < count; run++)
        if (run == 0 || !(fabs(roof->rates[run] / roof->rates[0] - 1) < 0.02))
            text_list_add(&values, pool, "%s",
                          caption_round(pool, (*unit ? 1e9 : 1) * roof->rates[run], unit));
    return pool_printf(pool, "%s %s", name, caption_join(values, pool));
}

/* Keeps the labels of points off a roof's label, which lies along it. */
static void reserve_roof_label(struct roofline *roofline, double rate, const char *text)
{
    double from = roofline_entry_of(roofline, rate);
    double x = roofline_across_em(roofline, from);
    double y = roofline_up_em(roofline, from * rate);
    double slope = atan2(roofline_up_em(roofline, 10 * from * rate) - y,
                         roofline_across_em(roofline, 10 * from) - x);
    double length = 1 + 0.9 * text_width_em(text);
    x -= 0.9 * sin(slope);
    y += 0.9 * cos(slope);
    label_space_add_line(&roofline->space, x, y, x + length * cos(slope), y + length * sin(slope));
}

/* Left of where it starts, clear of the kernels that it bounds; with no room there, at its end. */
static void label_ceiling(struct roofline *roofline, const struct roof *ceiling)
{
    struct script *script = &roofline->script;
    double rate = roof_highest(ceiling);
    double start = rate / roof_list_span(&roofline->roofs.levels).most;
    const char *text = roof_text(roofline, ceiling, "");
    double width = 0.9 * text_width_em(text) + 0.6;
    bool before = roofline_across_em(roofline, start) > width && start < roofline->x.range.most;
    double rise = before ? 0.15 : 0.65;
    fprintf(script->out,
            "set label %s at %s, first in_y(%.7g) right front offset screen %g/width_em, "
            "%g/height_em font small\n",
            script_quote(script, text),
            before ? pool_printf(roofline->pool, "in_x(%.7g)", start) : "graph 1", rate,
            before ? -0.5 : 0, rise);
    double right = before ? roofline_across_em(roofline, start) : roofline->layout.panel_width;
    double y = roofline_up_em(roofline, rate) + rise;
    label_space_add_line(&roofline->space, right - width, y, right, y);
}

void roofline_label_roofs(struct roofline *roofline)
{
    const struct roofs *roofs = &roofline->roofs;
    const struct layout *layout = &roofline->layout;
    struct script *script = &roofline->script;
    struct text_list texts = {0}, rates = {0};
    for (size_t i = 0; i < roofs->levels.count; i++) {
        double rate = roof_highest(&roofs->levels.items[i]);
        text_list_add(&texts, roofline->pool, "%s",
                      roof_text(roofline, &roofs->levels.items[i], "B/s"));
        text_list_add(&rates, roofline->pool, "%e", rate);
        reserve_roof_label(roofline, rate, texts.items[i]);
    }
    script_texts(script, "roof", &texts);
    script_array(script, "roof_rate", &rates);
    fprintf(script->out, "margins_x = %.1f; margins_y = %.1f\n%s",
            layout->width - layout->panel_width, layout->height - layout->panel_height,
            embedded_roofline_gp);
    for (size_t i = 0; i < roofs->ceilings.count; i++)
        label_ceiling(roofline, &roofs->ceilings.items[i]);
    if (!roofs->ceilings.count)
        fputs("set label 'No ceiling was measured' at graph 1, 0 right front textcolor rgb faint "
              "offset screen 0, 0.8/height_em\n",
              script->out);
}

/* A name goes to a clear place beside its point, or else to its right, over whatever is there. */
void roofline_label_points(struct roofline *roofline)
{
    struct script *script = &roofline->script;
    struct text_list names = {0}, places = {0};
    for (size_t i = 0; i < roofline->points->count; i++) {
        const struct roofline_point *point = &roofline->points->items[i];
        const char *name = text_fit(roofline->pool, point->name, 12);
        double x = roofline_across_em(roofline, point->flop_per_byte);
        double y = roofline_up_em(roofline, point->gflops);
        struct box box = label_place_beside(&roofline->space, name, x, y);
        text_list_add(&names, roofline->pool, "%s", name);
        text_list_add(&places, roofline->pool, "%.7g, %.7g, %.2f, %.2f", point->flop_per_byte,
                      point->gflops, (box.left + box.right) / 2 - x,
                      (box.bottom + box.top) / 2 - y);
    }
    if (!names.count)
        return;
    script_texts(script, "kernel", &names);
    fprintf(script->out,
            "array place[%zu] = [%s]  # of each kernel: x, y, and its label's offset\n",
            4 * places.count,
            text_list_join(&places, roofline->pool, places.count > 5 ? ", \\\n    " : ", "));
    fputs("set for [i = 1:|kernel|] label kernel[i] at in_x(place[4*i - 3]), in_y(place[4*i - 2]) "
          "center front textcolor rgb colour(5) offset screen place[4*i - 1]/width_em, "
          "place[4*i]/height_em\n",
          script->out);
}
