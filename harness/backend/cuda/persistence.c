/* L2's set-aside, and the default stream's access policy window. */
#include "harness/backend/cuda/runtime.h"

static cudaError_t set_window(void *address, size_t bytes)
{
    cudaStreamAttrValue value = {.accessPolicyWindow = {.base_ptr = address,
                                                        .num_bytes = bytes,
                                                        .hitRatio = 1,
                                                        .hitProp = cudaAccessPropertyPersisting,
                                                        .missProp = cudaAccessPropertyNormal}};
    return cudaStreamSetAttribute(NULL, cudaStreamAttributeAccessPolicyWindow, &value);
}

static void stop(struct gpu *gpu)
{
    const struct cuda_gpu *cuda = cuda_use(gpu);
    set_window(NULL, 0);
    cudaCtxResetPersistingL2Cache();
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, cuda->earlier_persisting_bytes);
}

static bool start(struct gpu *gpu, struct buffer buffer, size_t bytes, size_t set_aside_bytes,
                  struct failure *failure)
{
    struct cuda_gpu *cuda = cuda_use(gpu);
    if (!granted(
            "to tell the set-aside",
            cudaDeviceGetLimit(&cuda->earlier_persisting_bytes, cudaLimitPersistingL2CacheSize),
            failure))
        return false;
    if (granted("the set-aside",
                cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, set_aside_bytes), failure) &&
        granted("the policy window", set_window(cuda_address(buffer), bytes), failure))
        return true;
    stop(gpu);
    return false;
}

static void clear(struct gpu *gpu)
{
    cuda_use(gpu);
    cudaCtxResetPersistingL2Cache();
}

const struct persistence_operations cuda_persistence = {start, stop, clear};
