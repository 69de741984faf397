/* What a baseline holds while runs are merged into it. */
#pragma once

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
