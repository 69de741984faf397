/* A chip's SMs as cells, with a panel for each side of L2 and a block for each group. It is drawn
 * from three lists among the facts of a probe's first point: sm_ids, sm_sides and sm_groups. */
#pragma once

#include "plots/gnuplot/gnuplot.h"
#include "plots/parts/chart_figure.h"

/* Whether the chart's probe asks for a floor plan, and every run has the lists for one. */
bool floor_plan_suits(const struct chart *chart);

struct drawing floor_plan_drawing(struct chart_figure *figure);
