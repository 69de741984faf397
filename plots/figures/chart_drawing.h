/* The script and the data that draw a chart, of whichever kind. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/figures/layout.h"
#include "plots/gnuplot/gnuplot.h"

/* The data does not depend on the look, so pictures of several formats and sizes can share it. */
struct drawing chart_drawing(const struct chart *chart, const struct overlay *overlay,
                             struct look look, struct pool *pool);
