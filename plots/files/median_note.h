/* The note on a figure that shows medians of runs, which says so and gives their spread. */
#pragma once

#include "plots/chart/chart.h"

/* `chart` is NULL for the hierarchy and the roofline. NULL if the overlay has no median. */
const char *median_note(const struct overlay *overlay, const struct chart *chart,
                        struct pool *pool);
