/* Steps, drifts and spikes in a series of plain numbers. docs/trend.md gives the method. */
#pragma once

#include "reports/base/pool.h"

enum change_kind { CHANGE_STEP, CHANGE_DRIFT, CHANGE_SPIKE };
/* By enumerator. */
extern const char *const change_kind_names[];

/* A step has two values on each side, so a shorter series can show only spikes. */
enum { CHANGE_POINTS_MIN_VALUES = 4 };

struct change_point {
    enum change_kind kind;
    size_t first;         /* the index of the first value that it touches */
    size_t last;          /* where a drift ends; otherwise `first` */
    double before, after; /* the two levels; for a spike, the level and the odd value */
};

struct change_points {
    struct change_point *items; /* by rising `first` */
    size_t count;
    double *levels; /* for each value, the fitted level, without noise or spikes */
};

/* Finds the changes that stand out from the series' own noise and are larger than the fraction
 * `least`. There must be at least one value, and all must be finite. */
struct change_points change_points_find(struct pool *pool, const double *values, size_t count,
                                        double least);

/* The standard deviation of the series' noise, as a fraction. A few changes do not raise it. */
double change_points_noise(const double *values, size_t count);
