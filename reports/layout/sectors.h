/* The sector model: what one request of a warp fetches from global memory. Addresses count from the
 * start of a line, as those in a buffer from cudaMalloc do. */
#pragma once

#include "reports/layout/banks.h"

enum { SECTOR_MODEL_SECTOR_BYTES = 32, SECTOR_MODEL_LINE_BYTES = 128 };

/* Above any GPU's memory. */
#define GLOBAL_ADDRESS_LIMIT ((uint64_t)1 << 40)

struct sector_cost {
    unsigned sectors, lines;
    unsigned useful_bytes; /* those that some lane asks for, each counted once */
    unsigned ideal;        /* the fewest sectors that could hold them */
};

struct sector_cost sectors_cost(const struct instruction *instruction,
                                const struct request *request);

/* Stores the numbers of the blocks of this size that the request touches, each once and in rising
 * order, and returns how many there are. */
unsigned request_blocks(const struct request *request, unsigned block_bytes,
                        uint64_t blocks[REQUEST_LANES]);

static inline double sectors_useful_share(struct sector_cost cost)
{
    return (double)cost.useful_bytes / (cost.sectors * SECTOR_MODEL_SECTOR_BYTES);
}
