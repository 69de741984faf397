/* z = a x + y on floats, at any length. */
#pragma once

#include "kernels/data.h"

enum { SAXPY_SCALE = 3 };

struct saxpy {
    float *z, *x, *y, *scratch; /* each with room for `count` rounded up to a multiple of 4 */
    size_t count;
    uint32_t seed;
};

/* Small whole numbers, so that the result is exact whether or not the operations are fused. */
HOST_AND_DEVICE float saxpy_input(uint32_t seed, size_t index, uint32_t array)
{
    return (float)(hash32(seed + 2 * (uint32_t)index + array) >> 16);
}

CUDA_API void launch_saxpy_fill(const struct saxpy *saxpy);
/* Not fused, it takes three passes: fill the scratch with a, multiply it by x, and add y. */
CUDA_API void launch_saxpy(const struct saxpy *saxpy, bool fused);
