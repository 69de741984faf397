/* The roofline: a roof for each level's read bandwidth, the measured ceilings, and users' kernels.
 */
#pragma once

#include "plots/chart/roofs.h"
#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/axis_range.h"
#include "plots/parts/layout.h"

/* Makes its script and data. False if no run has the read bandwidth of a level. */
bool roofline_draw(const struct overlay *overlay, const struct roofline_points *points,
                   const char *name, struct look look, struct pool *pool, struct drawing *drawing);

/* The same, over a user's ranges. It fails with the reason. */
bool roofline_draw_within(const struct overlay *overlay, const struct roofline_points *points,
                          const char *name, struct look look, struct axis_ranges ranges,
                          struct pool *pool, struct drawing *drawing, struct failure *failure);
