/* Resident blocks that go round and round a buffer, with a set number of loads in flight. */
#pragma once

#include "kernels/data.h"

/* The loads are PTX's cache operators, in the order of their names. */
enum ring_walk_access {
    RING_WALK_CA,
    RING_WALK_CG,
    RING_WALK_CS,
    RING_WALK_LU,
    RING_WALK_CV,
    RING_WALK_NC,
    RING_WALK_NO_ALLOCATE,
};

/* In each round, a warp reads one chunk of vectors * 512 bytes. Warp w of block b starts at chunk
 * start + b * block_spacing + w, and advances by `step` chunks, round the ring. */
struct ring_walk {
    enum ring_walk_access access;
    void *base;
    uint32_t chunks, start, block_spacing, step;
    uint32_t vectors; /* 1, 2, 4 or 8 */
    struct data data; /* what the ring holds */
};

static inline size_t ring_walk_chunk_bytes(uint32_t vectors)
{
    return (size_t)vectors * WARP_LANES * 16;
}

/* The checksum is the sum of all the words that were loaded. */
CUDA_API void launch_ring_walk(struct grid grid, const struct ring_walk *ring_walk);
/* How many such blocks an SM holds at once. */
CUDA_API uint32_t ring_walk_blocks_per_sm(const struct ring_walk *ring_walk, uint32_t threads);
