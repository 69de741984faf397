/* Robust statistics on plain numbers. */
#pragma once

#include <stddef.h>

/* A value with its 95% interval or, where it is read off a sweep, its bracket. NaN stands for "not
 * determined", and is null in a file. */
struct estimate {
    double value, low, high;
    size_t samples;
};

struct estimate estimate_unknown(void);
struct estimate estimate_exact(double value, size_t samples);
struct estimate estimate_scaled(struct estimate estimate, double factor);
/* Of two positive estimates. The interval spans the extremes, so it covers at least as much. */
struct estimate estimate_ratio(struct estimate numerator, struct estimate denominator);
struct estimate estimate_difference(struct estimate from, struct estimate taken);

/* The fewest samples whose extremes bracket the median with 95% confidence. */
enum { STATISTICS_MIN_SAMPLES = 6 };

/* These sort `values` in place, and give NaN for none. */
double statistics_median(double *values, size_t count);
/* The median with its distribution-free interval; the extremes below STATISTICS_MIN_SAMPLES. */
struct estimate statistics_estimate(double *values, size_t count);
/* The same, where each end of the interval misses the median with a chance of at most `risk`. */
struct estimate statistics_estimate_at_risk(double *values, size_t count, double risk);
/* The median absolute deviation, unscaled. Overwrites `values`. */
double statistics_mad(double *values, size_t count);
