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
    const char *remark; /* what a reader should know about the value */
};

/* The points of `series` that have a sound value. `series` may be NULL. */
struct curve curve_of_series(const struct series *series, struct pool *pool);

/* The points from index `first` up to, but not including, index `end`. */
struct curve curve_slice(struct curve curve, size_t first, size_t end);

/* The first x at which the curve reaches `level`, interpolated between the two points that bracket
 * it. There is none if those points lie more than a doubling apart. */
struct inference curve_reaches(struct curve curve, double level);

#define CURVE_KNEE_SHARE 0.95

/* From two curves against the same load: the latency where the bandwidth first reaches
 * CURVE_KNEE_SHARE of `peak`. The bracket holds the latencies of the points on either side. */
struct inference curve_knee(struct curve latency, struct curve bandwidth, double peak);

/* These give NaN where the curve has no such point. */
double curve_at(struct curve curve, double x);
double curve_max(struct curve curve);
double curve_min(struct curve curve);
struct estimate curve_median(struct curve curve);

struct inference inference_none(const char *reason);
/* The reason for a step that falls between distant points. */
extern const char inference_too_coarse[];
