/* The hierarchy as a diagram of the machine: sizes in boxes, latency and bandwidth on the links. */
#pragma once

#include "plots/chart/chart.h"
#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/layout.h"

/* Makes its script and data. False if the runs measured none of the levels. */
bool hierarchy_draw(const struct overlay *overlay, const char *name, struct look look,
                    struct pool *pool, struct drawing *drawing);
