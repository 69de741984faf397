/* Which findings a gate judges, and by what tolerance: --only, --ignore and --tolerance. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

enum choice_kind { CHOICE_ONLY, CHOICE_IGNORE, CHOICE_TOLERANCE };
/* The options, by enumerator; NULL ends the list. */
extern const char *const choice_names[];

struct choice {
    enum choice_kind kind;
    const char *pattern; /* NULL in a tolerance for every judged finding */
    double tolerance;
    bool matches_id, matches_judged_id, matches_probe, matches_judged_probe; /* in any result */
};

/* A zeroed selection takes every finding, with its own tolerance. */
struct selection {
    struct choice *choices;
    size_t choice_count;
    json_t *names; /* every id and probe met, for "did you mean" */
};

/* `text` is a pattern, or for a tolerance [PATTERN=]PERCENT. */
bool selection_add(struct selection *selection, struct pool *pool, enum choice_kind kind,
                   const char *text, struct failure *failure);

/* A pattern names findings by id or, where it matches no id, by their probe. So show it each result
 * first, and then verify that every pattern has matched something. */
void selection_meet(struct selection *selection, struct pool *pool, const struct result *result);
bool selection_verify(const struct selection *selection, struct failure *failure);

bool selection_has_finding(const struct selection *selection, const struct finding *finding);
bool selection_has_probe(const struct selection *selection, const char *name);
/* The finding's own tolerance, unless a choice replaces it. */
double selection_tolerance(const struct selection *selection, const struct finding *finding,
                           bool same_card);
