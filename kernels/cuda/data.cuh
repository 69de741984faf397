/* The test data of kernels/data.h, 16 bytes at a time. */
#pragma once

#include "kernels/cuda/device.cuh"
#include "kernels/data.h"

/* Four words of data_word at once. */
__device__ __forceinline__ uint4 data_vector(data data, uint64_t index)
{
    uint32_t pair = 2 * static_cast<uint32_t>(index);
    uint32_t ramp = data.first + 2 * pair * data.step;
    uint32_t low = data_noise(data, pair);
    uint32_t high = data_noise(data, pair + 1);
    return make_uint4(ramp + low, ramp + data.step - low, ramp + 2 * data.step + high,
                      ramp + 3 * data.step - high);
}

__device__ __forceinline__ uint32_t data_vector_sum(data data, uint64_t index)
{
    return data_sum(data, 4 * index, 4);
}
