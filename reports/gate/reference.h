/* A result beside a run of a healthy card of its model, which the program carries or the user
 * names. The default allowances are wide: they tell a sick card from a healthy one, nothing finer.
 */
#pragma once

#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* The health checks. That of one finding is named "reference." and its id. */
#define CHECK_REFERENCE "reference"
#define CHECK_REFERENCE_SMS "reference.sm_count"

/* Gives `selection` the runs that the program carries. */
void reference_use_built_in(struct selection *selection, struct pool *pool);
/* Gives `selection` one more of the user's own runs, which must outlive it. These come before
 * the built-in ones, and win over them. */
void reference_add_own(struct selection *selection, struct pool *pool, const struct result *run);

struct reference_row {
    const struct finding *finding, *reference;
    struct judgement judgement;
    double allowance;
};

struct reference_comparison {
    const struct result *reference; /* NULL if none is of this model */
    bool is_own;                    /* the user named it */
    /* Set only if `reference` is NULL: a reference of the same name that has more SMs. */
    const struct result *with_more_sms;
    /* The GPU's own latencies and bandwidths that both measured by one method, in file order. */
    struct reference_row *rows;
    size_t row_count;
};

/* A comparison with no rows. */
struct reference_comparison reference_find(struct pool *pool, const struct result *result,
                                           const struct selection *selection);
/* For a report, pass a zeroed selection that went through reference_use_built_in. */
struct reference_comparison reference_compare(struct pool *pool, const struct result *result,
                                              const struct selection *selection);
