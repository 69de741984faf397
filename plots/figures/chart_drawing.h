/* The script and the data that draw a chart, of whichever kind. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/axis_range.h"
#include "plots/parts/layout.h"

/* The data does not depend on the look, so pictures of several formats and sizes can share it. */
struct drawing chart_drawing(const struct chart *chart, const struct overlay *overlay,
                             struct look look, struct pool *pool);

/* The same, over a user's ranges. It fails if they do not suit the figure. */
bool chart_drawing_within(const struct chart *chart, const struct overlay *overlay,
                          struct look look, struct axis_ranges ranges, struct pool *pool,
                          struct drawing *drawing, struct failure *failure);
