/* Transposing a square matrix of 4-byte words, of any side. */
#pragma once

#include "kernels/api.h"

enum transpose { TRANSPOSE_NAIVE, TRANSPOSE_TILED, TRANSPOSE_PADDED };

CUDA_API void launch_transpose(enum transpose method, uint32_t *to, const uint32_t *from,
                               uint32_t side);
