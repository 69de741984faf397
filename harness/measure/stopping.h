/* When a point has been sampled enough. */
#pragma once

#include "harness/probe/probe.h"

enum { STOPPING_MAX_SAMPLES = 200 };

enum sampling_state { SAMPLING_GO_ON, SAMPLING_PRECISE, SAMPLING_NOISY };

/* The median of a point's samples so far. Its interval covers the true median 95% of the time even
 * though sampling stops as soon as the interval is narrow. Sorts `values` in place. */
struct estimate stopping_estimate(double *values, size_t count);

enum sampling_state stopping_state(struct estimate so_far, double seconds_spent,
                                   struct sampling sampling, enum preset preset);

/* The precision that `sampling` asks for, or the default. */
double stopping_precision(struct sampling sampling);
