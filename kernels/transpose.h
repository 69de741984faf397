/* Transposing a square matrix of 4-byte words, of any side. */
#pragma once

#include "kernels/api.h"

enum transpose { TRANSPOSE_NAIVE, TRANSPOSE_TILED, TRANSPOSE_PADDED };

typedef void transpose_launcher(struct gpu *gpu, enum transpose method, struct buffer to,
                                struct buffer from, uint32_t side);
