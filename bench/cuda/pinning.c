#include "bench/cuda/pinning.h"

#include "bench/cuda/runtime.h"

bool pinned_acquire(struct trial *trial, struct pinned *pinned)
{
    unsigned flags = pinned->pinning == PINNING_WRITE_COMBINED ? cudaHostAllocWriteCombined
                                                               : cudaHostAllocDefault;
    return granted(trial, "to pin the memory",
                   pinned->pinning == PINNING_REGISTERED
                       ? cudaHostRegister(pinned->memory, pinned->bytes, cudaHostRegisterDefault)
                       : cudaHostAlloc(&pinned->memory, pinned->bytes, flags));
}

void pinned_release(void *pinned)
{
    const struct pinned *held = pinned;
    if (held->pinning == PINNING_REGISTERED)
        cudaHostUnregister(held->memory);
    else
        cudaFreeHost(held->memory);
}

bool pinned_is_pinned(const struct pinned *pinned)
{
    struct cudaPointerAttributes attributes;
    return cudaPointerGetAttributes(&attributes, (char *)pinned->memory + pinned->bytes - 1) ==
               cudaSuccess &&
           attributes.type == cudaMemoryTypeHost;
}
