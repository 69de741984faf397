/* Finds the charts that some results make. */
#pragma once

#include "plots/chart/chart.h"

struct charts {
    struct chart *items;
    size_t count;
};

/* Finds every chart, in the order of the files. A metric with no value at all has none. */
bool charts_find(const struct overlay *overlay, struct pool *pool, struct charts *charts,
                 struct failure *failure);

/* Drops the charts that only repeat another in a second unit. */
void charts_drop_repeats(struct charts *charts);
