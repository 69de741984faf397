/* Host-side helpers for launchers. */
#pragma once

#include "kernels/cuda/gpu.h"

#include <type_traits>

/* `call` has the type of `Launch`, and calls it with its GPU as the current device. */
template <auto Launch> struct on_its_gpu;
template <class... Arguments, void (*Launch)(gpu *, Arguments...)> struct on_its_gpu<Launch> {
    static void call(gpu *gpu, Arguments... arguments)
    {
        cuda_use(gpu);
        Launch(gpu, arguments...);
    }
};

/* Registers `function` as the launcher `name`. */
#define CUDA_LAUNCHER(name, function) REGISTER_LAUNCHER(cuda, name, on_its_gpu<function>::call)

/* Launchers turn buffers into pointers, so that no kernel spends an instruction on that. A kernel
 * with many arguments takes a struct cuda_NAME, which its launcher fills from the descriptor. */
template <class Value> Value *pointer_to(buffer buffer)
{
    return static_cast<Value *>(cuda_address(buffer));
}

inline uint32_t blocks_for(uint64_t items, uint64_t items_per_block)
{
    return static_cast<uint32_t>((items + items_per_block - 1) / items_per_block);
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
