/* Measuring all the curves of one probe. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

struct probe_result sweep_run(struct session *session, const struct job *job);
