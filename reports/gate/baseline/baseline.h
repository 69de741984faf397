/* Runs merged into one result, which holds their medians and their spread. */
#pragma once

#include "reports/base/failure.h"
#include "reports/gate/baseline/state.h"

/* Refuses a run that the baseline already holds. Ask before baseline_add, which does not. */
bool baseline_lacks(const struct baseline *baseline, const struct result *run,
                    struct failure *failure);

/* Copies what it needs, so the run may be freed afterwards; a run may itself be a baseline.
 * Refuses one that is not healthy, or not comparable with those before it. */
bool baseline_add(struct baseline *baseline, const struct result *run, struct failure *failure);

/* The result's warnings say where a spread is wide, or leaves a run out. */
const struct result *baseline_finish(struct baseline *baseline);
