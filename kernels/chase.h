/* Dependent loads through global or texture memory. */
#pragma once

#include "kernels/chain.h"

enum { CHASE_ROUND_HOPS = 32, CHASE_EVERY_SM = -1 };

enum chase_path {
    CHASE_CACHED,  /* ordinary loads */
    CHASE_PAST_L1, /* loads that only L2 caches; ordinary ones without cache operators */
    CHASE_ATOMIC,  /* atomics, which are done in the slice of L2 that owns the line */
    CHASE_TEXTURE, /* nodes hold word indices, not pointers */
};

/* What the whole block does, in chain order, before one of its threads is timed. */
struct chase_warming {
    uint32_t first, count; /* positions, counted from where the chase starts */
    uint32_t lanes;        /* nodes touched at once; the order within them is not kept */
    uint32_t back_bytes;   /* touch this far before each node, instead of the node */
    uint32_t store_bytes;  /* if set, write the node and the bytes after it, instead of loading */
};

/* Launch one full block for each SM. The checksum of a block that takes part is the
 * byte offset at which it ends. */
struct chase {
    struct buffer base;
    struct chain chain;
    enum chase_path path;
    bool warms_every_launch; /* where a sample has several, and caches are emptied between them */
    uint64_t texture;
    int sm;                        /* the id of the SM that takes part, or CHASE_EVERY_SM */
    uint32_t start, block_spacing; /* block b starts at position start + b * block_spacing */
    struct chase_warming warming;
    struct buffer other; /* read after the warming by ordinary loads, to compete for the cache */
    uint32_t other_bytes;
    int carveout_percent; /* of the SM's storage that goes to shared memory rather than L1 */
};

/* Writes each node's link to the next. */
typedef void chain_build_launcher(struct gpu *gpu, const struct chase *chase);
typedef void chase_launcher(struct gpu *gpu, struct grid grid, const struct chase *chase);

/* What the loading warps of a chase under load have done. */
struct chase_traffic {
    unsigned long long bytes, ns; /* of all the loading warps, and of the last to stop */
    uint32_t most_rounds, done;
};

/* Block 0 chases while `warps` warps of each other block read `buffer`, which holds `data`. In each
 * round, these warps read the buffer's next part between them. Only block 0 reports. */
struct chase_load {
    struct buffer buffer;
    struct data data;
    struct buffer mismatches; /* counts the threads that read something else */
    uint32_t warps;
    uint32_t vectors; /* 16-byte loads in flight in a thread: 1, 2, 4 or 8 */
    uint32_t parts, first_part;
    struct buffer traffic; /* a zeroed struct chase_traffic in device memory */
};

typedef void loaded_chase_launcher(struct gpu *gpu, struct grid grid, const struct chase *chase,
                                   const struct chase_load *load);
