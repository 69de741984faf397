/* Transposing a square matrix of 4-byte words, of any side. */
#pragma once

#include "kernels/api.h"

enum transpose { TRANSPOSE_NAIVE, TRANSPOSE_TILED, TRANSPOSE_PADDED };

/* A block has a thread for each column of a tile, in this many rows. */
enum { TRANSPOSE_TILE = 32, TRANSPOSE_ROWS = 4 };

typedef void transpose_launcher(struct gpu *gpu, enum transpose method, struct buffer to,
                                struct buffer from, uint32_t side);
