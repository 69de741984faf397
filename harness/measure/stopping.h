/* When a point has been sampled enough. */
#pragma once

#include "harness/probe/probe.h"

enum { STOPPING_MAX_SAMPLES = 200 };

enum sampling_state { SAMPLING_GO_ON, SAMPLING_PRECISE, SAMPLING_NOISY };

enum sampling_state stopping_state(struct estimate so_far, double seconds_spent,
                                   struct sampling sampling, enum preset preset);
