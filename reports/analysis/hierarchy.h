/* The caches on the way to DRAM, from the latency of loads against their working set. */
#pragma once

#include "reports/analysis/staircase.h"

enum { HIERARCHY_MAX_CACHES = 4 };

/* The capacity of a cache past L1 comes out within this share of its true size, unless its
 * step is soft. It then has a remark, and a wide bracket. */
#define HIERARCHY_ACCURACY 0.15

struct hierarchy {
    /* From L1 on. L1's capacity is the foot of its step, and the others' are the edges of theirs.
     * The latency of a split L2 is that of its near side. */
    struct cache {
        struct inference capacity, latency;
    } caches[HIERARCHY_MAX_CACHES];
    /* What one side of a split L2 holds. */
    struct inference l2_near_capacity;

    /* The plateaus that could be told, by rising working set. */
    struct plateau {
        const char *name;
        double middle_x, latency;
        const char *end_name; /* of the cache that fills at `end_x` */
        double end_x;         /* NaN for the last plateau */
    } plateaus[STAIRCASE_MAX_STAIRS];
    size_t plateau_count;
};

/* The curve must start within L1. Its last plateau is called DRAM if `passes_all_caches`, which no
 * curve can show by itself. Reasons and names live in the pool. */
struct hierarchy hierarchy_find(struct curve curve, bool passes_all_caches, struct pool *pool);
