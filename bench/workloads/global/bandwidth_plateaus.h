/* Labels for the plateaus of bandwidth against working set. */
#pragma once

#include "harness/probe/analysis.h"

/* `reads` and `writes` select the two series. A level gets a label only where its curve is flat. */
void mark_bandwidth_plateaus(const struct analysis *analysis, const char *reads,
                             const char *writes);
