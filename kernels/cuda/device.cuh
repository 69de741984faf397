/* Device-side helpers that all kernel families share. */
#pragma once

#include "kernels/cuda/launch.cuh"

__device__ __forceinline__ uint64_t now_ns()
{
    uint64_t ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

__device__ __forceinline__ uint32_t this_sm()
{
    uint32_t sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    return sm;
}

/* For a block whose SM has no work: it holds that SM until the whole grid is placed, so that a
 * block reaches every SM that has. */
__device__ __forceinline__ void hold_idle_sm()
{
    for (uint64_t start = now_ns(); threadIdx.x == 0 && now_ns() - start < 4000;) {
    }
    __syncthreads();
}

__device__ __forceinline__ uint32_t shared_address(const void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ uint32_t sum_of(uint4 vector)
{
    return vector.x + vector.y + vector.z + vector.w;
}
