/* Runs a plan on one GPU. A worker process does the measuring, so that a hung kernel or a crashed
 * driver costs neither the results so far nor the next GPU's. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"
#include "reports/base/failure.h"

enum run_end { RUN_FINISHED, RUN_BAD_INPUT, RUN_CUT_SHORT };

struct supervision {
    const struct plan *plan;
    const struct run_options *options;
    struct pool *pool;
    /* Called when the GPU is open and as probes finish. Returning false stops the run. */
    bool (*on_progress)(void *context, const struct result *result);
    void *context;

    /* Gains the facts, probes and findings. Its `device` stays NULL if no GPU was opened. */
    struct result *result;
    unsigned gpu_count; /* 0 if the worker did not get that far */
};

/* Unless the run finished, the failure says why. A run that finished may hold failed probes. */
enum run_end supervisor_run(struct supervision *supervision, struct failure *failure);
