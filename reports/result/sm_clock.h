/* The SM clock of a run, which files hold as a device fact and gates judge as a finding. */
#pragma once

#include "reports/result/result.h"

#define SM_CLOCK_ID "sm.clock"
/* Stands where a finding names its probe. No result has a probe of this name. */
#define SM_CLOCK_PROBE "clock"

/* All NaN where the file has no clock. */
struct sm_clock {
    double hz;
    /* A throttled GPU may have run any one probe at any clock in this range. Both equal `hz` if the
     * run was not throttled. */
    double low_hz, high_hz;
};

struct sm_clock sm_clock_of(const struct result *result);
static inline struct sm_clock sm_clock_steady(double hz)
{
    return (struct sm_clock){hz, hz, hz};
}

/* A copy of `result` with the clock as its last finding, if it has a clock. The copy borrows from
 * `result`. */
struct result result_with_sm_clock(struct pool *pool, const struct result *result);
