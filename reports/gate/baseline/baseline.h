/* Runs merged into one result, which holds their medians and their spread. */
#pragma once

#include "reports/base/failure.h"
#include "reports/gate/selection.h"

/* Set the pool and the selection and zero the rest; then add each run, and finish. */
struct baseline {
    struct pool *pool;
    const struct selection *selection; /* for the health checks; it must have met each run */
    struct result merged;
    struct tally *tallies; /* one for each of merged.findings */
    double *clocks_hz;     /* the SM clock of each file that has one */
    size_t clock_count;
    /* The first baseline among the files is being extended: its gate must not get looser. */
    struct {
        const char *name; /* NULL if there is none */
        double clock_hz;
        bool one_card;
    } extended;
    json_t *sources; /* the fingerprint of each run, with the file that brought it */
};

/* Refuses a run that the baseline already holds. Ask before baseline_add, which does not. */
bool baseline_lacks(const struct baseline *baseline, const struct result *run,
                    struct failure *failure);

/* Copies what it needs, so the run may be freed afterwards; a run may itself be a baseline.
 * Refuses one that is not healthy, or not comparable with those before it. */
bool baseline_add(struct baseline *baseline, const struct result *run, struct failure *failure);

/* The result's warnings say where a spread is wide, or leaves a run out. */
const struct result *baseline_finish(struct baseline *baseline);
