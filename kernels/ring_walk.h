/* Resident blocks that go round and round a buffer, with a set number of loads in flight. */
#pragma once

#include "kernels/data.h"

/* The loads' cache operator, by its name in PTX. A back end without any uses ordinary loads. */
enum ring_walk_access {
    RING_WALK_CA,
    RING_WALK_CG,
    RING_WALK_CS,
    RING_WALK_LU,
    RING_WALK_CV,
    RING_WALK_NC,
    RING_WALK_NO_ALLOCATE,
};

enum { RING_WALK_IDLE = MAX_SMS };

/* In each round, a warp reads one chunk: `vectors` loads of 16 bytes in each lane. Warp w of block
 * b starts at chunk start + b * block_spacing + w, and advances by `step` chunks, round the ring.
 */
struct ring_walk {
    enum ring_walk_access access;
    struct buffer base;
    uint32_t chunks, start, block_spacing, step;
    uint32_t vectors; /* 1, 2, 4 or 8 */
    struct data data; /* what the ring holds */
    /* If it exists, it has 32 bits for each SM id: the number b that the block on this SM takes, or
     * RING_WALK_IDLE. The grid then has a block for every SM. It needs CAPABILITY_SM_IDS. */
    struct buffer roles;
};

static inline size_t ring_walk_chunk_bytes(uint32_t vectors, uint32_t warp_lanes)
{
    return (size_t)vectors * warp_lanes * 16;
}

/* The checksum is the sum of all the words that were loaded. */
typedef void ring_walk_launcher(struct gpu *gpu, struct grid grid,
                                const struct ring_walk *ring_walk);
/* How many blocks of `threads` an SM holds at once. */
typedef void ring_walk_blocks_per_sm_launcher(struct gpu *gpu, const struct ring_walk *ring_walk,
                                              uint32_t threads, uint32_t *blocks);
