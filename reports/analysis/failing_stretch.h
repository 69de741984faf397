/* Whether a series ends in a stretch of runs that fail against its start, however erratic they are.
 * docs/trend.md gives the method. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct failing_stretch {
    bool suspected;       /* half or more of the runs in a stretch that lasts to the end fail */
    bool found;           /* and neither chance nor the earlier runs' noise explains that */
    size_t first;         /* the index of its first failing run */
    double before, after; /* the medians of the earlier values, and of its failing ones */
};

/* `fails` says of each value whether it is beyond its tolerance. All values must be finite. */
struct failing_stretch failing_stretch_find(const double *values, const bool *fails, size_t count);
