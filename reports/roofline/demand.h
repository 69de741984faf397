/* How long each part of a card needs for a kernel's work. */
#pragma once

#include "reports/roofline/card.h"

enum bound {
    BOUND_BY_DRAM,
    BOUND_BY_L2,
    BOUND_BY_L1,
    BOUND_BY_TENSOR,
    BOUND_BY_FP32,
    BOUND_BY_FP64,
    BOUND_BY_LAUNCH,
    BOUND_BY_NOTHING,
};

/* A kernel beats a roof by more than this only if the roof or the input is wrong. */
static const double MOST_SHARE = 1.05;

struct demand {
    /* NaN where that cannot be told. The launch's time adds to the greatest of the others. */
    double seconds[BOUND_BY_NOTHING];
    /* How a time was found, or why it was not, where a reader needs to know; else NULL. */
    const char *remarks[BOUND_BY_NOTHING];
    const char *lacked[BOUND_BY_NOTHING]; /* the counters that would give a time, or a better one */
    bool has_fp16_work; /* off the tensor cores, and enough of it to matter: it has no roof */
    double flops, dram_bytes;
    bool flops_are_whole; /* no kind of operation went uncounted */
};

struct demand demand_of(const struct kernel *kernel, bool from_table, const struct card *card,
                        struct pool *pool);

/* The part other than the launch that needs the longest, or BOUND_BY_NOTHING if none is known. */
enum bound demand_greatest(const struct demand *demand);
/* That part's time, or 0. */
double demand_greatest_seconds(const struct demand *demand);
