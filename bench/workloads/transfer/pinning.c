#include "bench/workloads/transfer/pinning.h"

bool pinned_acquire(struct trial *trial, struct pinned *pinned)
{
    struct failure refusal = {0};
    return trial_needs(trial, CAPABILITY_PINNING) &&
           (trial->gpu->backend->pinning->pin(trial->gpu, pinned, &refusal) ||
            trial_skip(trial, "%s", refusal.message));
}

void pinned_release(struct gpu *gpu, void *pinned)
{
    gpu->backend->pinning->unpin(gpu, pinned);
}

bool pinned_is_pinned(struct gpu *gpu, const struct pinned *pinned)
{
    return gpu->backend->pinning->is_pinned(gpu, pinned);
}
