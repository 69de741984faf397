/* Runs a plan on one GPU. A worker process does the measuring, so that a hung kernel or a crashed
 * driver costs neither the results so far nor the next GPU's. */
#pragma once

#include "harness/measure/session.h"
#include "harness/probe/plan.h"
#include "reports/base/failure.h"

struct supervision {
    const struct plan *plan; /* it is fitted to the GPU when that has opened */
    const struct run_options *options;
    struct pool *pool;
    /* Called many times a second once the GPU is open. Returning false stops the run. */
    bool (*on_progress)(void *context, const struct plan *plan, const struct result *result);
    void *context;
    /* NULL, or the worker that the previous GPU's run left here, as one with an open node does. */
    struct worker *worker;

    /* Gains the facts that are known and, if the GPU opened, every planned probe and finding. */
    struct result *result;
    unsigned gpu_count; /* 0 if the worker found none, or did not get that far */
    bool opened;
    bool bad_input; /* --device names no GPU */
};

/* If the run cannot start or ends early, the failure and the result's `run.error` say why. A run
 * that is complete may still hold failed probes. */
void supervisor_run(struct supervision *supervision, struct failure *failure);

/* Ends a worker that no further run takes over. Returns the signal that it died of by itself, or 0.
 */
int supervisor_dismiss(struct worker *worker);
