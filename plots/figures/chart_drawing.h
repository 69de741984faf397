/* The script and the data that draw a chart, of whichever kind. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/axis.h"
#include "plots/parts/layout.h"

/* Fails if the user's ranges do not suit the figure. The data does not depend on the look, so
 * pictures of several formats and sizes can share it. */
bool chart_draw(const struct chart *chart, const struct overlay *overlay, struct look look,
                struct axis_ranges ranges, struct pool *pool, struct drawing *drawing,
                struct failure *failure);
