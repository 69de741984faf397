/* The curves of a baseline: each point of one run's probe takes the median and range of all runs.
 * Between start and finish, a point's raw samples are the values of the runs. */
#pragma once

#include "reports/result/result.h"

void baseline_curves_start(struct probe_result *merged);
void baseline_curves_add(struct pool *pool, const struct probe_result *merged,
                         const struct probe_result *probe);
void baseline_curves_finish(struct probe_result *merged);
