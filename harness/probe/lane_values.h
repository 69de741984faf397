/* The value of a list parameter that has one index for each lane of a warp. */
#pragma once

#include "harness/probe/values.h"
#include "reports/layout/instruction.h"

enum { LANE_VALUES = REQUEST_LANES };

/* Takes what values_parse takes, and the lists and expressions of `memstrata layout`. The caller
 * checks the count. */
bool lane_values_parse(const char *text, struct pool *pool, struct values *values,
                       struct failure *failure);
