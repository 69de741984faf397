/* Whether a series ends in a stretch of runs that fail against its start, however erratic they are.
 * docs/trend.md gives the method. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct failing_stretch {
    bool found;           /* it lasts to the end, and the earlier runs' noise does not explain it */
    size_t first;         /* the index of its first failing run */
    double before, after; /* the medians of the earlier values, and of its failing ones */
};

/* `fails` says of each value whether it is beyond its tolerance. All values must be finite. */
struct failing_stretch failing_stretch_find(const double *values, const bool *fails, size_t count);
