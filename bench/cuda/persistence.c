#include "bench/cuda/persistence.h"

#include "bench/cuda/runtime.h"

static cudaError_t set_window(void *buffer, size_t bytes)
{
    cudaStreamAttrValue value = {.accessPolicyWindow = {.base_ptr = buffer,
                                                        .num_bytes = bytes,
                                                        .hitRatio = 1,
                                                        .hitProp = cudaAccessPropertyPersisting,
                                                        .missProp = cudaAccessPropertyNormal}};
    return cudaStreamSetAttribute(NULL, cudaStreamAttributeAccessPolicyWindow, &value);
}

static void clear_lines(void *unused)
{
    (void)unused;
    cudaCtxResetPersistingL2Cache();
}

void persistence_clear_afterwards(struct trial *trial)
{
    if (trial->device->persisting_l2_bytes)
        trial_defer(trial, clear_lines, NULL);
}

static void restore(void *earlier_limit)
{
    set_window(NULL, 0);
    cudaCtxResetPersistingL2Cache();
    cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, *(size_t *)earlier_limit);
}

bool persistence_start(struct trial *trial, void *buffer, size_t bytes)
{
    size_t *earlier_limit = pool_alloc(trial->session->pool, 1, sizeof *earlier_limit);
    if (!granted(trial, "to tell the set-aside",
                 cudaDeviceGetLimit(earlier_limit, cudaLimitPersistingL2CacheSize)))
        return false;
    trial_defer(trial, restore, earlier_limit);
    return granted(trial, "the set-aside",
                   cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize,
                                      trial->device->persisting_l2_bytes / 2)) &&
           granted(trial, "the policy window", set_window(buffer, bytes));
}
