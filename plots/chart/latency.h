/* Latencies in cycles and in seconds, converted at each run's own SM clock. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"
#include "reports/summary/levels.h"

/* Whether the unit is "cycles" or "s". */
bool unit_is_duration(const char *unit);

/* "cycles" or "ns", for values of which some may be in seconds. */
const char *latency_unit_shown(enum latency_unit wish, bool any_seconds);

/* Turns "cycles" or "s" into "cycles" or "ns". NaN if that needs a clock, and the run has none. */
double latency_factor(const struct result *result, const char *from, const char *to);

/* Fails if a run has a latency that cannot be given in that unit. */
bool latency_check(const struct result *results, size_t count, enum latency_unit wish,
                   struct failure *failure);

/* A copy of a probe of `results[run]`, in the units that it is drawn in. */
const struct probe_result *latency_convert(const struct result *results, size_t count, size_t run,
                                           const struct probe_result *probe, enum latency_unit wish,
                                           struct pool *pool);
