/* The process that touches the GPU. It reports to the supervisor in lines of JSON:
 *   {"gpus": N}                          how many GPUs are visible
 *   {"error": TEXT, "bad_input": BOOL}   the run cannot start or go on
 *   a result                             the facts so far and, but for the first, one more probe */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"

#include <stdio.h>

/* A shorter --device is an index. */
enum { SHORTEST_UUID = 8 };

void worker_run(const struct plan *plan, const struct run_options *options, FILE *channel);
