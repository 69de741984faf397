/* A chart on its way to gnuplot: what lines, bars and maps have in common. */
#pragma once

#include "plots/figures/frame.h"
#include "plots/figures/ruler.h"
#include "plots/gnuplot/gnuplot.h"

struct sketch {
    const struct chart *chart;
    const struct overlay *overlay;
    struct pool *pool;
    struct frame frame;
    struct ruler x, y; /* y is the metric's, whichever way it is drawn */
    struct script script;
};

/* The script and data of a chart, of whichever kind. */
struct drawing sketch_chart(const struct chart *chart, const struct overlay *overlay,
                            struct look look, struct pool *pool);

struct drawing sketch_lines(struct sketch *sketch);
struct drawing sketch_bars(struct sketch *sketch);
struct drawing sketch_map(struct sketch *sketch);

/* Of all values, with their intervals and limits if asked for. */
struct span sketch_values(const struct chart *chart, bool intervals_and_limits);

/* Adds the curves, their limits and the sign of failed points to the key. */
void sketch_fill_key(struct sketch *sketch, const char *sample);

/* Starts the script, with the frame and the curves' arrays. */
void sketch_open(struct sketch *sketch);
/* Ends it with an embedded script, and writes the data, one block for each curve. */
struct drawing sketch_close(struct sketch *sketch, const char *body);
