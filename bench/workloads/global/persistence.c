#include "bench/workloads/global/persistence.h"

#include "kernels/data.h"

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
    persistence_end_afterwards(trial, buffer, bytes);
    trial_defer(trial, stop, NULL);
    return true;
}

struct kept {
    demote_launcher *demote;
    struct buffer buffer;
    size_t bytes;
};

static void demote(struct gpu *gpu, void *handle)
{
    const struct kept *kept = handle;
    kept->demote(gpu, kept->buffer, kept->bytes);
}

void persistence_end_afterwards(struct trial *trial, struct buffer buffer, size_t bytes)
{
    struct kept *kept = pool_alloc(&trial->pool, 1, sizeof *kept);
    *kept = (struct kept){(demote_launcher *)trial_launcher(trial, "demote"), buffer, bytes};
    if (kept->demote)
        trial_defer(trial, demote, kept);
}
