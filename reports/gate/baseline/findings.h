/* Each finding of a baseline takes the median of all runs, and their spread without strays. */
#pragma once

#include "reports/gate/baseline/state.h"

/* `name` stands for the run in warnings. `extended`: the run is the baseline being extended. */
void baseline_add_findings(struct baseline *baseline, const struct result *run, const char *name,
                           bool extended);

/* The merged result must have its final SM clock. */
void baseline_finish_findings(struct baseline *baseline);
