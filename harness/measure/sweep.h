/* Measuring all the curves of one probe. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

struct probe_result sweep_run(struct session *session, const struct job *job);

/* Where to measure next between two neighbouring points of a curve; 0 if there is no step
 * between them, or it is placed well enough. */
uint64_t sweep_bisect(const struct point *left, const struct point *right, uint64_t grain);
