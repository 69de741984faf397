/* The shape of a thread block. */
#pragma once

#include "reports/base/failure.h"

enum { BLOCK_AXES = 3, BLOCK_MAX_THREADS = 1024 };

struct block {
    unsigned extents[BLOCK_AXES]; /* blockDim.x, .y and .z */
};

/* `text` is such as "256", "16,16", "8x8x4" or "dim3(32, 8)". */
bool block_parse(const char *text, struct block *block, struct failure *failure);

unsigned block_threads(const struct block *block);
unsigned block_warps(const struct block *block);

/* Reads a size of a shape such as "64x32", and the sign that joins it to a next one. Returns 0 if
 * there is no number. A huge one is cut down, and is still too large for a block or a tile. */
unsigned extent_read(const char **cursor);
