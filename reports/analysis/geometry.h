/* The sizes of a cache, its lines and its sectors, from curves alone. Reasons live in the pool. */
#pragma once

#include "reports/analysis/staircase.h"

/* From time against footprint, for a cache in the SM: the largest measured footprint that still
 * all hits on plateau `index`. The bracket runs to the next point. */
struct inference geometry_capacity(struct curve curve, size_t index, struct pool *pool);
/* From the same curve: how high plateau `index` lies. The curve must have a step. */
struct inference geometry_level(struct curve curve, size_t index, struct pool *pool);

/* The two halves of geometry_capacity. The first gives NULL if a step follows stair `index`. */
const char *geometry_why_no_step(struct curve curve, const struct staircase *staircase,
                                 size_t index, struct pool *pool);
/* There is none if the next point lies more than `max_bracket` times as far. */
struct inference geometry_foot(const struct stair *stair, double max_bracket);

/* From latency against doubling strides, over a footprint somewhat larger than the cache: the
 * largest stride that still misses, since only a larger one leaves lines out. */
struct inference geometry_line(struct curve curve);

/* From latency against doubling strides, in address order, over a footprint far larger than the
 * cache: the smallest stride at which every hop misses. */
struct inference geometry_fetch(struct curve curve);

/* The first of the doubling spans at which the latency jumps, up or down. There is none if that
 * jump is small beside a later one, since it may then be scatter. */
struct inference geometry_sector(struct curve curve);
