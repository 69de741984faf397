/* The one rule for a sound run on a healthy GPU, which every gate applies. It reads one result: the
 * driver's facts, the findings' bounds and limits, and a reference run of the same model. */
#pragma once

#include "reports/gate/health/checks.h"

/* The names and groups of the checks that come from no finding; NULL ends the list. */
extern const char *const health_check_names[];

/* `selection` must have met `result`. It is only read, so threads may share it. */
struct health health_judge(struct pool *pool, const struct result *result,
                           const struct selection *selection);
/* The verdict of `check`: the worst of the checks and the coverage. Never OUTCOME_UNJUDGED. */
enum outcome health_outcome(const struct health *health);
/* For verdict_advise: the likely cause and the remedy of a check that is a warning or worse. Checks
 * of one group with one cause give the same text. */
const char *health_next_step(struct pool *pool, const struct health_check *check);

/* Whether the run may stand for healthy cards, as a reference or in a baseline. If not, the failure
 * names the file and its worst check. */
bool health_allows_as_base(const struct result *result, const struct selection *selection,
                           struct failure *failure);

struct verdict health_as_verdict(struct pool *pool, const struct result *result,
                                 const struct health *health);
