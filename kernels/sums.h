/* Reduction and scan of 32-bit words, at any length below 2^31. */
#pragma once

#include "kernels/api.h"

enum sums_method { SUMS_SIMPLE, SUMS_EFFICIENT, SUMS_CUB };

struct sums {
    enum sums_method method;
    uint32_t *to; /* one word for a reduction */
    const uint32_t *from;
    uint32_t count;
    void *scratch;
    size_t scratch_bytes; /* as sums_scratch_bytes gives them */
};

CUDA_API size_t sums_scratch_bytes(uint32_t count);
CUDA_API void launch_reduce(const struct sums *sums);
CUDA_API void launch_scan(const struct sums *sums, bool inclusive);
