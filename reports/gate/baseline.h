/* Runs merged into one result, which holds their medians and their spread. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

/* Zero all but the pool, add each run, then finish. */
struct baseline {
    struct pool *pool;
    struct result merged;
    struct tally *tallies; /* one for each of merged.findings */
};

/* Copies what it needs, so the run may be freed afterwards; a run may itself be a baseline.
 * Refuses one that is unsound, or not comparable with those before it. */
bool baseline_add(struct baseline *baseline, const struct result *run, struct failure *failure);

/* Its warnings name each run that was left out of a spread. */
const struct result *baseline_finish(struct baseline *baseline);
