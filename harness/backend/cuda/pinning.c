/* CUDA's ways to pin host memory. */
#include "harness/backend/cuda/runtime.h"

static bool pin(struct gpu *gpu, struct pinned *pinned, struct failure *failure)
{
    cuda_use(gpu);
    void *memory = pinned->memory.host;
    unsigned flags = pinned->pinning == PINNING_WRITE_COMBINED ? cudaHostAllocWriteCombined
                                                               : cudaHostAllocDefault;
    cudaError_t error = pinned->pinning == PINNING_REGISTERED
                            ? cudaHostRegister(memory, pinned->bytes, cudaHostRegisterDefault)
                            : cudaHostAlloc(&memory, pinned->bytes, flags);
    pinned->memory = buffer_of_host(memory);
    return granted("to pin the memory", error, failure);
}

static void unpin(struct gpu *gpu, const struct pinned *pinned)
{
    cuda_use(gpu);
    if (pinned->pinning == PINNING_REGISTERED)
        cudaHostUnregister(pinned->memory.host);
    else
        cudaFreeHost(pinned->memory.host);
}

static bool is_pinned(struct gpu *gpu, const struct pinned *pinned)
{
    cuda_use(gpu);
    struct cudaPointerAttributes attributes;
    const void *last_byte = buffer_at(pinned->memory, pinned->bytes - 1).host;
    return cudaPointerGetAttributes(&attributes, last_byte) == cudaSuccess &&
           attributes.type == cudaMemoryTypeHost;
}

const struct pinning_operations cuda_pinning = {pin, unpin, is_pinned};
