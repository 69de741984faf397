/* Probes are written in cycles. This fits one to a back end whose kernels cannot count them. */
#pragma once

#include "harness/probe/probe.h"

/* A copy of `probe` whose metrics and findings in cycles are in seconds, and which lacks those that
 * are per cycle. It suits samples whose `cycles` hold seconds. */
const struct probe *probe_in_seconds(const struct probe *probe, struct pool *pool);
