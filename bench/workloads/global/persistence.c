#include "bench/workloads/global/persistence.h"

static void stop(struct gpu *gpu, void *unused)
{
    (void)unused;
    gpu->backend->persistence->stop(gpu);
}

bool persistence_start(struct trial *trial, struct buffer buffer, size_t bytes)
{
    struct failure refusal = {0};
    if (!trial_needs(trial, CAPABILITY_L2_PERSISTENCE))
        return false;
    if (!trial->gpu->backend->persistence->start(trial->gpu, buffer, bytes,
                                                 trial->device->persisting_l2_bytes / 2, &refusal))
        return trial_skip(trial, "%s", refusal.message);
    trial_defer(trial, stop, NULL);
    return true;
}

static void clear(struct gpu *gpu, void *unused)
{
    (void)unused;
    gpu->backend->persistence->clear(gpu);
}

void persistence_clear_afterwards(struct trial *trial)
{
    if (trial->gpu->backend->persistence && trial->device->persisting_l2_bytes)
        trial_defer(trial, clear, NULL);
}
