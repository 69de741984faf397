/* The results of a node's GPUs, each judged against a base of its own, in one verdict. */
#pragma once

#include "reports/gate/compare/comparison.h"

/* One side may be NULL: a card with no baseline is undecided, and one with no result fails. */
struct node_pair {
    const struct result *base, *fresh;
};

/* The name by which --ignore lets a card go without a result. */
#define NODE_GPU_COUNT "gpu_count"

/* The verdict on one pair, and on all. `all` is as in comparison_verdict. */
struct verdict node_pair_verdict(struct pool *pool, struct node_pair pair,
                                 const struct selection *selection, bool all);
struct verdict node_verdict(struct pool *pool, const struct node_pair *pairs, size_t pair_count,
                            const struct selection *selection, bool all);
