/* Resident blocks that circle a buffer and time themselves. */
#pragma once

#include "bench/support/probes.h"
#include "kernels/circuit.h"

#define LEVEL_PARAMETER(...)                                        \
    {                                                               \
        .name = "level", .help = "the level that holds the buffer", \
        .choices = CHOICES("l1", "l2", "dram"), __VA_ARGS__         \
    }

enum level { LEVEL_L1, LEVEL_L2, LEVEL_DRAM };

/* A footprint that the level holds with room to spare, and that the level above does not. */
size_t level_footprint(const struct trial *trial, enum level level);

struct circling {
    struct circuit circuit;
    uint32_t blocks, threads;
    bool blocks_share; /* each block goes round the whole ring, rather than all once between them */
    /* Makes the ring a whole number of steps, so that each warp keeps to its own chunks, and warps
     * that drift apart never meet. Always so in DRAM; in L2, an SM's share might fit its L1. */
    bool own_chunks;
};

/* Set all but the circuit's buffer and data first. `bytes` is rounded down to whole chunks. */
bool circling_prepare(struct trial *trial, struct circling *circling, size_t bytes);
/* The usual shape for a level: one full block on each SM. */
struct circling circling_for(const struct trial *trial, enum level level);

/* Hooks for a probe whose state starts with a struct circling. Only stores need `verify`. */
bool circling_sample(struct trial *trial, struct sample *sample);
bool circling_verify(struct trial *trial);
