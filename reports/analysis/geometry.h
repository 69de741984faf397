/* The shape of caches and banks, from curves alone. Reasons live in the pool. */
#pragma once

#include "reports/analysis/staircase.h"

/* From time against footprint: where plateau `index` ends, and how high it lies. */
struct inference geometry_capacity(struct curve curve, size_t index, struct pool *pool);
struct inference geometry_level(struct curve curve, size_t index, struct pool *pool);

/* The levels on the way to DRAM. Without a second L2 plateau, `far` is absent. */
struct hierarchy {
    struct inference l1_capacity, near_capacity, l2_capacity, far_latency;
    struct staircase staircase;
    const char *names[STAIRCASE_MAX_STAIRS]; /* of the stairs that could be told */
};

/* From latency against working set, starting within L1. */
struct hierarchy geometry_hierarchy(struct curve curve, struct pool *pool);

/* From latency against doubling strides, over a footprint somewhat larger than the cache: the
 * largest stride that still misses, since only a larger one leaves lines out. */
struct inference geometry_line(struct curve curve);

/* From latency against doubling strides, in address order, over a footprint far larger than the
 * cache: the smallest stride at which every hop misses. */
struct inference geometry_fetch(struct curve curve);

/* The first of the doubling spans at which the latency jumps, up or down. */
struct inference geometry_sector(struct curve curve);
