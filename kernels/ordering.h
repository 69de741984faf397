/* Fences, barriers beyond __syncthreads, and flags from one SM to another. */
#pragma once

#include "kernels/api.h"

enum { ROUTE_LINES = 8, SCOPE_ROUND_WAITS = 32, GRID_COUNTERS = 64, GRID_COUNTER_BYTES = 4352 };
/* A wait gives up after this many polls, and so does every later wait of that thread. */
enum { MOST_POLLS = 1 << 22 };

enum route_role { ROUTE_IDLE, ROUTE_LEADS, ROUTE_FOLLOWS };

/* What one SM does. A table of these is indexed by the SM's id. */
struct sm_route {
    uint32_t role;                 /* an enum route_role */
    uint32_t partner;              /* the id of the SM that it signals */
    uint32_t offsets[ROUTE_LINES]; /* of its own words, in bytes; each is on a line of its own */
};

struct routed_lines {
    struct buffer base;
    struct buffer routes;
};

enum fence_scope { FENCE_BLOCK, FENCE_CLUSTER, FENCE_GPU, FENCE_SYSTEM };

/* One thread on each SM. In round r, each that is not idle stores r + 1 to each of its words, with
 * a fence after each store. The checksum is the sum of those words at the end. */
typedef void fences_launcher(struct gpu *gpu, struct grid grid, const struct routed_lines *lines,
                             enum fence_scope scope);

/* One thread on each SM, all at the same time. In round r, the two of a pair take turns to store
 * r + 1 to the other's next word, which starts at 0. The checksum is the sum of all that was
 * received. A thread that waits in vain sets the word `gave_up`. */
typedef void signals_launcher(struct gpu *gpu, struct grid grid, const struct routed_lines *lines,
                              struct buffer gave_up);

enum barrier_kind {
    BARRIER_MBARRIER,
    BARRIER_CLUSTER,
    BARRIER_CLUSTER_RELAXED,
    BARRIER_GRID,
    BARRIER_CLUSTER_STORE
};

/* One block on each of grid.blocks SMs, with SCOPE_ROUND_WAITS barriers in a round. Once a round,
 * each thread takes a token and adds 1: from the next warp, or from the other block of its cluster
 * of two. The checksum is the sum of the tokens, which start at 0. Not for BARRIER_GRID.
 * Before each BARRIER_CLUSTER_STORE, each thread stores to its own one of `words`. */
typedef void scoped_barriers_launcher(struct gpu *gpu, struct grid grid, enum barrier_kind kind,
                                      struct buffer words);

/* One barrier over all blocks in each round. `counters` has GRID_COUNTERS zeroed words,
 * GRID_COUNTER_BYTES apart. Each block's checksum counts the barriers at which it saw all arrive.
 */
typedef void grid_barriers_launcher(struct gpu *gpu, struct grid grid, struct buffer counters);
