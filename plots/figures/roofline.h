/* The roofline: a roof for each level's read bandwidth, the measured ceilings, and users' kernels.
 */
#pragma once

#include "plots/chart/roofs.h"
#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/axis.h"
#include "plots/parts/layout.h"

/* Makes its script and data. Fails if no run has a level's read bandwidth, or over bad ranges. */
bool roofline_draw(const struct overlay *overlay, const struct roofline_points *points,
                   const char *name, struct look look, struct axis_ranges ranges, struct pool *pool,
                   struct drawing *drawing, struct failure *failure);
