/* Measuring all the curves of one probe. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

/* To be called before each job: takes the samples of later spread probes that are due by now. */
void sweep_sample_early(struct session *session, const struct plan *plan, size_t next_job);

struct probe_result sweep_run(struct session *session, const struct job *job);
