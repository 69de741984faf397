/* Whether a GPU is healthy, judged from one result against physical limits and its own facts. */
#pragma once

#include "reports/gate/verdict.h"
#include "reports/result/result.h"

struct health_check {
    const char *name;
    enum outcome outcome;
    const char *seen;
    const char *cause; /* the likely one, where the check did not pass */
};

struct health {
    struct health_check *checks; /* the worst first */
    size_t check_count;
};

/* The name of the check that another process on the GPU leaves undecided. */
#define HEALTH_EXCLUSIVE "exclusive"

struct health health_examine(struct pool *pool, const struct result *result);
struct verdict health_verdict(struct pool *pool, const struct result *result);
