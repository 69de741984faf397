/* Resident blocks that go round and round a buffer, with a set number of loads in flight. */
#pragma once

#include "kernels/data.h"

/* The loads are PTX's cache operators, in the order of their names. */
enum circuit_access {
    CIRCUIT_CA,
    CIRCUIT_CG,
    CIRCUIT_CS,
    CIRCUIT_LU,
    CIRCUIT_CV,
    CIRCUIT_NC,
    CIRCUIT_NO_ALLOCATE,
    CIRCUIT_STORE,
};

/* In each round, a warp moves one chunk of vectors * 512 bytes. Warp w of block b starts at chunk
 * start + b * block_spacing + w, and advances by `step` chunks, round the ring. */
struct circuit {
    enum circuit_access access;
    void *base;
    uint32_t chunks, start, block_spacing, step;
    uint32_t vectors; /* 1, 2, 4 or 8 */
    struct data data; /* what stores write */
};

static inline size_t circuit_chunk_bytes(uint32_t vectors)
{
    return (size_t)vectors * WARP_LANES * 16;
}

/* The checksum is the sum of all the words that were loaded. */
CUDA_API void launch_circuit(struct grid grid, const struct circuit *circuit);
/* How many such blocks an SM holds at once. */
CUDA_API uint32_t circuit_blocks_per_sm(const struct circuit *circuit, uint32_t threads);
