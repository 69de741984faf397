/* One finding's history: each run, the fitted level, and the changes. */
#pragma once

#include "plots/gnuplot/gnuplot.h"
#include "reports/gate/trend/trend.h"

/* The script and data of an SVG. `series` must have been chosen and judged. */
struct drawing trend_figure(const struct trend_gpu *gpu, const struct trend_series *series,
                            const char *name, struct pool *pool);
