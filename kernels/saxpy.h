/* z = a x + y on floats, at any length. */
#pragma once

#include "kernels/data.h"

enum { SAXPY_SCALE = 3 };

struct saxpy {
    struct buffer z, x, y, scratch; /* each holds `count` floats, rounded up to a multiple of 4 */
    size_t count;
    uint32_t seed;
};

/* An element of x (array 0) or y (array 1). They are small whole numbers, so that the result is
 * exact whether or not the operations are fused. */
HOST_AND_DEVICE float saxpy_input(uint32_t seed, size_t index, uint32_t array)
{
    return (float)(hash32(seed + 2 * (uint32_t)index + array) >> 16);
}

typedef void saxpy_fill_launcher(struct gpu *gpu, const struct saxpy *saxpy);
/* Not fused, it takes three passes: fill the scratch with a, multiply it by x, and add y. */
typedef void saxpy_launcher(struct gpu *gpu, const struct saxpy *saxpy, bool fused);
