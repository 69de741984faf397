/* Device-side helpers that all kernel families share. */
#pragma once

#include "kernels/api.h"

#include <type_traits>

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

__device__ __forceinline__ uint32_t shared_address(const void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

__device__ __forceinline__ uint32_t sum_of(uint4 vector)
{
    return vector.x + vector.y + vector.z + vector.w;
}

/* Calls `body` with `value` as a compile-time constant, if it is one of `Values`. */
template <unsigned... Values, class Body> void with_constant(unsigned value, Body body)
{
    ((value == Values ? body(std::integral_constant<unsigned, Values>{}) : void()), ...);
}

template <class Kernel> kernel_resources resources_of(Kernel kernel)
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, kernel);
    return {static_cast<uint32_t>(attributes.numRegs),
            static_cast<uint32_t>(attributes.localSizeBytes)};
}

/* Over half of an SM's shared memory: a launch that asks for this much puts no two blocks on one
 * SM. */
template <class Kernel> size_t shared_bytes_to_own_sm(Kernel kernel)
{
    int device = 0;
    int bytes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerMultiprocessor, device);
    bytes = bytes / 2 + 1024;
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    return bytes;
}
