/* A quick look at the caches, where the driver does not tell their sizes. It only sizes the probes'
 * buffers and sweeps: no finding comes from it. */
#pragma once

#include "harness/measure/session.h"
#include "reports/analysis/curve.h"

/* Sets the device's sizes of caches from a coarse latency curve. */
bool cache_survey(struct session *session, struct failure *failure);
/* The second half of that: reads the sizes off a curve with at least one point. */
void cache_survey_read(struct curve curve, struct device *device, struct pool *pool);
