/* A measured curve as plain numbers, and what can be inferred from one. */
#pragma once

#include "reports/result/result.h"

struct curve {
    const double *x, *y; /* by rising x */
    size_t count;
};

/* A value that a curve shows, or the reason why it does not. */
struct inference {
    struct estimate estimate;
    const char *reason;
};

/* The points of `series` that have a sound value. `series` may be NULL. */
struct curve curve_of_series(const struct series *series, struct pool *pool);

/* The first x at which the curve reaches `level`, between the two points that bracket it. */
struct inference curve_reaches(struct curve curve, double level);
double curve_max(struct curve curve);
double curve_min(struct curve curve);
struct estimate curve_median(struct curve curve);

struct inference inference_none(const char *reason);
