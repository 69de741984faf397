/* How the curves of a chart share its panels. */
#pragma once

#include "plots/chart/chart.h"

/* Gives the curves their panels, titles and styles. */
bool chart_arrange(struct chart *chart, const struct overlay *overlay, struct pool *pool,
                   struct failure *failure);
