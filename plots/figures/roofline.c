#include "plots/figures/roofline.h"

#include "plots/figures/roofline_labels.h"
#include "reports/base/escape.h"

extern const char embedded_ranges_gp[];

/* Lines that have no end are drawn this far, in FLOP a byte, beyond any range. */
static const double FAR_LEFT = 1e-9, FAR_RIGHT = 1e12;

/* The greatest rate of a run; -INFINITY if it has none. */
static double highest(const struct roof_list *list, size_t run)
{
    double rate = -INFINITY;
    for (size_t i = 0; i < list->count; i++)
        rate = fmax(rate, list->items[i].rates[run]);
    return rate;
}

/* The range starts far enough left for the labels of the fastest roof and of the ceilings. */
static bool make_axes(struct roofline *roofline, struct axis_ranges ranges, struct failure *failure)
{
    struct span levels = roof_list_span(&roofline->roofs.levels);
    struct span ceilings = roof_list_span(&roofline->roofs.ceilings);
    double top = roofline->roofs.ceilings.count ? ceilings.most : levels.most;
    struct span x = {fmin(top / levels.most / 25, 0.05),
                     fmax(fmin(4 * top / levels.least, 120), 50)};
    struct span y = {fmin(top / 2000, ceilings.least / 2), 1.5 * top};
    span_add(&y, 3 * levels.least);
    for (size_t i = 0; i < roofline->points->count; i++) {
        const struct roofline_point *point = &roofline->points->items[i];
        span_add(&x, point->flop_per_byte / 1.5);
        span_add(&x, point->flop_per_byte * 1.5);
        span_add(&y, point->gflops / 1.5);
        span_add(&y, point->gflops * 1.5);
    }
    struct axis_request across = {"Arithmetic intensity", "FLOP/B", x, .log = true,
                                  .decades = true};
    struct axis_request up = {"Performance", "GFLOP/s",       y,
                              .log = true,   .upright = true, .decades = true};
    if (!axis_make_within(across, ranges.x, roofline->pool, &roofline->x, failure) ||
        !axis_make_within(up, ranges.y, roofline->pool, &roofline->y, failure))
        return false;
    return (axis_is_log(&roofline->x) && axis_is_log(&roofline->y)) ||
           FAIL(failure,
                "its axes are logarithmic, so a range must start above 0 and span 5 times or more");
}

static const char *run_style(size_t run, struct pool *pool)
{
    return pool_printf(pool, "lines linecolor rgb colour(%zu) linewidth 0.9 dashtype %s", run + 1,
                       script_dashes(run));
}

static void lay_out(struct roofline *roofline, struct look look)
{
    const struct overlay *overlay = roofline->overlay;
    struct layout *layout = &roofline->layout;
    *layout = (struct layout){.look = look,
                              .title = "Roofline",
                              .x_title = roofline->x.title,
                              .y_title = roofline->y.title,
                              .left = axis_label_width_em(&roofline->y) + 0.9,
                              .right = 1.2,
                              .above = 0.7,
                              .below = 1.9,
                              .least_width = INFINITY,
                              .least_height = INFINITY,
                              .wanted_height =
                                  overlay->count > 1 && layout_width_em(look) < 40 ? 31 : 25};
    text_list_add(&layout->panels, roofline->pool, "%s", "");
    layout_fit(layout);
    for (size_t run = 0; overlay->count > 1 && run < overlay->count; run++) {
        bool open = highest(&roofline->roofs.ceilings, run) < 0 && roofline->roofs.ceilings.count;
        const char *name = pool_printf(roofline->pool, open ? "%s (no ceiling measured)" : "%s",
                                       overlay->names[run]);
        key_add(&layout->key,
                (struct key_entry){key_fit(name, layout_key_room_em(layout), roofline->pool),
                                   run_style(run, roofline->pool)},
                roofline->pool);
    }
    layout_fit(layout);
    roofline->space = label_space_make(layout, roofline->pool);
}

/* One block for each run, in which blank lines part the roofs and the ceilings; then the points. */
static const char *write_data(struct roofline *roofline)
{
    const struct roofs *roofs = &roofline->roofs;
    struct pool *pool = roofline->pool;
    struct text data;
    FILE *out = text_open(&data);
    fputs("# Written by memstrata. Columns: FLOP for each byte, and GFLOP/s.\n", out);
    for (size_t run = 0; run < roofline->overlay->count; run++) {
        double top = highest(&roofs->ceilings, run);
        double fastest = highest(&roofs->levels, run);
        /* A point far out of sight keeps the block of a run that has no line. */
        fprintf(out, "# %s\n%g 1e-30\n\n", roofline->overlay->names[run], FAR_LEFT);
        for (const struct roof *roof = roofs->levels.items;
             roof < roofs->levels.items + roofs->levels.count; roof++) {
            double rate = roof->rates[run];
            double ridge = top > 0 ? top / rate : FAR_RIGHT;
            if (isnan(rate))
                continue;
            fprintf(out, "%g %.7g # %s\n%.7g %.7g\n\n", FAR_LEFT, FAR_LEFT * rate,
                    escape_terminal(pool, roof->name), ridge, ridge * rate);
            double from = roofline_entry_of(roofline, rate);
            double to = fmin(ridge, fmin(roofline->x.range.most, roofline->y.range.most / rate));
            if (from < to)
                label_space_add_line(&roofline->space, roofline_across_em(roofline, from),
                                     roofline_up_em(roofline, from * rate),
                                     roofline_across_em(roofline, to),
                                     roofline_up_em(roofline, to * rate));
        }
        for (const struct roof *roof = roofs->ceilings.items;
             roof < roofs->ceilings.items + roofs->ceilings.count; roof++) {
            double rate = roof->rates[run];
            double from = fastest > 0 ? rate / fastest : FAR_LEFT;
            if (isnan(rate))
                continue;
            fprintf(out, "%.7g %.7g # %s\n%g %.7g\n\n", from, rate,
                    escape_terminal(pool, roof->name), FAR_RIGHT, rate);
            label_space_add_line(&roofline->space, fmax(0, roofline_across_em(roofline, from)),
                                 roofline_up_em(roofline, rate), roofline->layout.panel_width,
                                 roofline_up_em(roofline, rate));
        }
        fputc('\n', out);
    }
    for (size_t i = 0; i < roofline->points->count; i++) {
        const struct roofline_point *point = &roofline->points->items[i];
        fprintf(out, "%.7g %.7g # %s\n", point->flop_per_byte, point->gflops,
                escape_terminal(pool, point->name));
        double x = roofline_across_em(roofline, point->flop_per_byte);
        double y = roofline_up_em(roofline, point->gflops);
        label_space_add_line(&roofline->space, x - 0.2, y - 0.2, x + 0.2, y + 0.2);
    }
    return text_close(&data, pool);
}

static const char *write_script(struct roofline *roofline, const char *name)
{
    const struct layout *layout = &roofline->layout;
    struct script *script = &roofline->script;
    size_t count = roofline->overlay->count;
    script_open(script, name, layout->canvas, roofline->pool);
    axis_write_range(&roofline->x, "x", script);
    axis_write_range(&roofline->y, "y", script);
    fprintf(script->out,
            "set table $trial; plot data; unset table  # so that ticks and labels can follow the "
            "ranges\n%s",
            embedded_ranges_gp);
    axis_write_ticks(&roofline->x, "x", layout->panel_width, layout->width, script);
    axis_write_ticks(&roofline->y, "y", layout->panel_height, layout->height, script);
    roofline_label_roofs(roofline);
    roofline_label_points(roofline);
    layout_begin(layout, script);
    for (size_t run = 0; run < count; run++)
        fprintf(script->out, "%sdata index %zu with %s", run ? ", \\\n    " : "plot ", run,
                run_style(run, roofline->pool));
    if (roofline->points->count)
        fprintf(script->out,
                ", \\\n    data index %zu with points pointtype 7 pointsize 1.3*marker_scale "
                "linecolor rgb colour(5)",
                count);
    key_write_entries(&layout->key, script);
    return script_close(script, "");
}

bool roofline_draw_within(const struct overlay *overlay, const struct roofline_points *points,
                          const char *name, struct look look, struct axis_ranges ranges,
                          struct pool *pool, struct drawing *drawing, struct failure *failure)
{
    struct roofline roofline = {overlay, points, pool, roofs_of(overlay, pool)};
    if (!roofline.roofs.levels.count)
        return FAIL(failure, "no run has the read bandwidth of a level");
    if (!make_axes(&roofline, ranges, failure))
        return false;
    lay_out(&roofline, look);
    /* The data comes first, since it also tells the labels where the lines are. */
    *drawing = (struct drawing){.name = name, .data = write_data(&roofline)};
    drawing->script = write_script(&roofline, name);
    return true;
}

bool roofline_draw(const struct overlay *overlay, const struct roofline_points *points,
                   const char *name, struct look look, struct pool *pool, struct drawing *drawing)
{
    return roofline_draw_within(overlay, points, name, look, (struct axis_ranges){0}, pool, drawing,
                                &(struct failure){0});
}
