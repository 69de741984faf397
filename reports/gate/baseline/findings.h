/* The findings of a baseline: each takes the median and the range of its values in the runs. */
#pragma once

#include "reports/gate/baseline/baseline.h"

/* `name` stands for the run in warnings. `extended`: the run is the baseline being extended. */
void baseline_findings_add(struct baseline *baseline, const struct result *run, const char *name,
                           bool extended);
/* Call it once the merged result has its final SM clock. */
void baseline_findings_finish(struct baseline *baseline);
