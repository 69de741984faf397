/* Each point of a baseline's curves takes the median and range of all runs. Until the curves are
 * finished, a point's raw samples are the runs' values. */
#pragma once

#include "reports/result/result.h"

void baseline_start_curves(struct probe_result *merged);

void baseline_add_curves(struct pool *pool, const struct probe_result *merged,
                         const struct probe_result *probe);

void baseline_finish_curves(struct probe_result *merged);
