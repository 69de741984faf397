/* One result judged against another. */
#pragma once

#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* One finding on both sides. Either side may be NULL, but not both. */
struct comparison_row {
    const char *id;
    const struct finding *base, *fresh;
    enum grade grade;
    /* Fractions of the base's value, or NaN. The loss is that of the change beyond the clock. */
    double change, change_beyond_clock, loss, noise, allowance;
    const char *why; /* the reason for the grade, where the values do not show it */
};

/* A warning or worse that does not come from comparing one finding: ill health of either run, or
 * files that cannot be compared. */
struct obstacle {
    const char *name;
    enum outcome outcome;
    const char *why, *next_step;
};

struct comparison {
    const struct result *base, *fresh;
    bool same_card;
    struct comparison_row *rows; /* the worst first */
    size_t row_count;
    struct obstacle *obstacles;
    size_t obstacle_count;
};

struct comparison comparison_make(struct pool *pool, const struct result *base,
                                  const struct result *fresh, const struct selection *selection);

/* With `all`, the table for people also holds the findings that need no attention. */
struct verdict comparison_verdict(struct pool *pool, const struct comparison *comparison, bool all);
