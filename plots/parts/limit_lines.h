/* The physical limits of a chart's curves, which are drawn as dashed lines. */
#pragma once

#include "plots/parts/chart_figure.h"

/* More limits than this share one entry of the key, and have no labels. */
enum { MAX_NAMED_LIMITS = 3 };

struct limit_line {
    double value;
    const char *name;  /* such as "DRAM limit" */
    const char *text;  /* such as "DRAM limit, 3352 GB/s" */
    size_t run;        /* of the first curve that has it */
    const char *style; /* gnuplot's line properties */
};

struct limit_lines {
    struct limit_line *items;
    size_t count;
    const char *unit;
};

/* `level` is "cache", "cache and dram" or "dram". */
bool point_is_served_by(const struct point *point, const char *level);

/* Each limit that any of these curves has, once. */
struct limit_lines limit_lines_of(const struct chart *chart, struct curve_range curves,
                                  struct pool *pool);

/* Those that the figure's axis reaches, which a user's range may cut short. */
struct limit_lines limit_lines_in_range(const struct limit_lines *limits,
                                        const struct chart_figure *figure);

/* `values`, widened to hold the limits. */
struct span limit_lines_span(const struct limit_lines *limits, struct span values);

/* Its text without the unit, which the axis has. */
const char *limit_line_short_text(const struct limit_line *limit,
                                  const struct chart_figure *figure);

void limit_lines_add_to_key(const struct limit_lines *limits, struct chart_figure *figure);
/* Adds to the plot command of a lone panel what limit_lines_add_to_key adds to its key. Call it
 * after each curve: a run's limits follow its last curve, which keeps them in its column. */
void limit_lines_add_key_entries(const struct limit_lines *limits,
                                 const struct chart_figure *figure, size_t curve,
                                 struct text_list *elements);

/* Draws them upright, on an x axis in units of `divisor`, in place of an earlier panel's.
 * They end `rise_em` above the panel. */
void limit_lines_write_upright(const struct limit_lines *limits, double divisor, double rise_em,
                               struct chart_figure *figure);
