/* What the user chose for a gate: --only, --ignore, --tolerance, --strict and --reference. */
#pragma once

#include "reports/base/failure.h"
#include "reports/gate/verdict.h"
#include "reports/result/result.h"

enum choice_kind { CHOICE_ONLY, CHOICE_IGNORE, CHOICE_TOLERANCE };
/* The options, by enumerator; NULL ends the list. */
extern const char *const choice_names[];

/* One pattern of one option. */
struct selection_choice {
    enum choice_kind kind;
    const char *pattern, *lower_case; /* NULL in a tolerance for every judged finding */
    double tolerance;
    /* What the pattern has matched in any result so far. Judged means: with a tolerance. */
    bool matches_id, matches_judged_id, matches_probe, matches_judged_probe, matches_check;
};

/* A zeroed selection takes every finding and check, with its own tolerance and no reference. */
struct selection {
    struct selection_choice *choices;
    size_t choice_count;
    json_t *names; /* every id, probe and check met, for "did you mean" */
    bool strict;   /* warnings fail */
    /* Runs of healthy cards, which reference.h loads and compares with. */
    struct result *references;
    size_t reference_count;
    size_t own_reference_count; /* the user named the first ones; the program carries the rest */
};

/* `text` is a list of patterns with commas between them, or for a tolerance [PATTERNS=]PERCENT. */
bool selection_add(struct selection *selection, struct pool *pool, enum choice_kind kind,
                   const char *text, struct failure *failure);

/* What a pattern means depends on the ids that it matches. So call selection_meet with a result
 * before asking about it, and selection_verify after the last, to refuse a mistyped pattern. */
void selection_meet(struct selection *selection, struct pool *pool, const struct result *result);
/* Makes a health check's name a valid pattern for --ignore. */
void selection_meet_check(struct selection *selection, struct pool *pool, const char *name);
bool selection_verify(const struct selection *selection, struct failure *failure);

bool selection_has_finding(const struct selection *selection, const struct finding *finding);
/* A probe with findings is chosen if any of them is; one without, by its name. */
bool selection_has_probe(const struct selection *selection, const struct result *result,
                         const char *name);
/* Whether --ignore names a health check. --only waives none. */
bool selection_waives(const struct selection *selection, const char *check);
/* Whether --only gives this id in full. */
bool selection_asks_for(const struct selection *selection, const char *id);
/* What --tolerance gives the finding; NaN if nothing. */
double selection_given_tolerance(const struct selection *selection, const struct finding *finding,
                                 bool same_card);
/* The finding's own tolerance, unless a choice replaces it. */
double selection_tolerance(const struct selection *selection, const struct finding *finding,
                           bool same_card);

/* The outcome of something that deserves a warning: a failure under --strict. */
static inline enum outcome selection_warning(const struct selection *selection)
{
    return selection->strict ? OUTCOME_FAILED : OUTCOME_WARNING;
}
