/* The process that touches the GPU. It reports to the supervisor in lines of JSON:
 *   {"gpus": N}                          how many GPUs --device can name
 *   {"opened": true}                     the GPU works, and the first probe is next
 *   {"error": TEXT, "bad_input": BOOL}   the run cannot start or go on
 *   a result                             the facts so far, and the probe that has just ended if any
 */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

#include <stdio.h>

void worker_run(const struct plan *plan, const struct run_options *options, FILE *channel);
