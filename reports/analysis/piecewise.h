/* Fits a series with levels and straight slopes, and sets odd values aside. */
#pragma once

#include "reports/base/pool.h"

#include <stdbool.h>

/* How often single values lie far out on one side of the fit, and how far. */
struct odd_tail {
    double share; /* of all values; 0 if there are none */
    double reach; /* the distance up to which a value counts as one of them */
};

struct piecewise_noise {
    double deviation; /* the standard deviation of ordinary values; above 0 */
    struct odd_tail below, above;
};

/* A straight line through the values from `first` to `last`. Odd values may lie between pieces. */
struct piece {
    size_t first, last;
    bool sloped;
    bool joined;                   /* it starts from the end of the piece before, with no jump */
    double start, end;             /* its level at `first` and at `last` */
    double start_error, end_error; /* their standard errors */
    double deviation;              /* of its values: the noise's, or more in an erratic piece */
};

/* The pieces, in order, that explain `values` at the least cost. A value costs its squared distance
 * from its piece, but no more than a cap, so one odd value never pays for a piece of its own.
 * There must be at least one value, and all must be finite. Time is linear in `count`. */
struct piece *piecewise_fit(struct pool *pool, const double *values, size_t count,
                            struct piecewise_noise noise, size_t *piece_count);

/* The piece's level at `index`; beyond either end, the level at that end. */
double piece_level(const struct piece *piece, size_t index);
