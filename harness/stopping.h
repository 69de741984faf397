/* When a point has been sampled enough. */
#pragma once

#include "harness/probe.h"

enum { STOPPING_MAX_SAMPLES = 200 };

enum verdict { VERDICT_GO_ON, VERDICT_PRECISE, VERDICT_NOISY };

enum verdict stopping_verdict(struct estimate so_far, double seconds_spent, struct pace pace,
                              enum preset preset);
