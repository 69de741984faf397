/* The reach of TLBs, from the latency of cache hits against the span of their addresses. */
#pragma once

#include "reports/analysis/curve.h"

enum { TLB_LEVELS = 2 };

/* Past its reach, a TLB adds miss_latency * (1 - reach / span) to a random load. */
struct tlb_steps {
    struct tlb_step {
        /* The bracket runs from the last span without misses to the next one. */
        struct inference reach;
        /* The bracket runs from the most that the step added at any span, to the most that any one
         * span implies. */
        struct inference miss_latency;
        bool noisy; /* a steadier curve may show the reach, or place it better */
    } levels[TLB_LEVELS];
};

/* Reasons live in the pool. */
struct tlb_steps tlb_steps_find(struct curve curve, struct pool *pool);
