/* One result judged against another. */
#pragma once

#include "reports/gate/rule.h"
#include "reports/gate/selection.h"

/* One finding on both sides. Either side may be NULL, but not both. */
struct comparison_row {
    const char *id;
    const struct finding *base, *fresh;
    enum grade grade;
    double change, loss, noise, allowance; /* fractions of the base's value, or NaN */
    const char *why;                       /* where the figures do not say it */
};

/* Something that keeps a comparison from passing, and is not about one finding. */
struct obstacle {
    const char *name;
    enum outcome outcome;
    const char *why;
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
