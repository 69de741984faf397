#include "bench/workloads/sm_groups.h"

#include "kernels/data.h"
#include "kernels/groups.h"

/* Odd sizes break up the pairs of SMs that even ones keep together. */
static const uint32_t cluster_sizes[] = {3, 5, 8};
enum { BLOCKS_FOR_EACH_SM = 24, MOST_PASSES = 8 };

/* Sets of SMs that have shared clusters. A set's label is its lowest id. */
struct sets {
    uint32_t label[MAX_SMS];
    bool joined[MAX_SMS];
    bool changed;
};

static void join(struct sets *sets, uint32_t one, uint32_t other)
{
    uint32_t kept = (uint32_t)smaller(sets->label[one], sets->label[other]);
    uint32_t dropped = sets->label[one] + sets->label[other] - kept;
    if (kept == dropped)
        return;
    sets->joined[one] = sets->joined[other] = sets->changed = true;
    for (uint32_t sm = 0; sm < MAX_SMS; sm++)
        if (sets->label[sm] == dropped)
            sets->label[sm] = kept;
}

static bool run_clusters(struct trial *trial, struct sets *sets, uint32_t size, uint32_t key,
                         struct buffer on_device, struct buffer on_host)
{
    uint32_t clusters = trial->device->sm_count * BLOCKS_FOR_EACH_SM / size;
    LAUNCH(trial, cluster_places, clusters, size, key, on_device);
    if (!trial_copy(trial, on_host, on_device, sizeof(uint32_t) * clusters * size))
        return false;
    const uint32_t *words = on_host.host;
    for (uint32_t block = 0; block < clusters * size; block++) {
        if (words[block] - key >= MAX_SMS)
            return trial_fail(trial, "verification failed: a block did not report its SM");
        join(sets, words[block] - key, words[block - block % size] - key);
    }
    return true;
}

bool sm_groups_find(struct trial *trial, struct sm_groups *groups)
{
    size_t bytes = sizeof(uint32_t) * trial->device->sm_count * BLOCKS_FOR_EACH_SM;
    struct buffer on_device = trial_memory(trial, MEMORY_DEVICE, bytes);
    struct buffer on_host = trial_memory(trial, MEMORY_PINNED, bytes);
    uint32_t largest = 0;
    LAUNCH(trial, largest_cluster, &largest);
    if (!trial_wait(trial))
        return false;

    struct sets sets = {.changed = true};
    for (uint32_t sm = 0; sm < MAX_SMS; sm++)
        sets.label[sm] = sm;
    for (uint32_t pass = 0; pass < MOST_PASSES && sets.changed; pass++) {
        sets.changed = false;
        for (size_t i = 0; i < COUNT_OF(cluster_sizes) && cluster_sizes[i] <= largest; i++)
            if (!run_clusters(trial, &sets, cluster_sizes[i],
                              hash32(hash32(trial->seed + pass) + cluster_sizes[i]), on_device,
                              on_host))
                return false;
    }

    *groups = (struct sm_groups){0};
    for (uint32_t sm = 0; sm < MAX_SMS; sm++)
        if (sets.joined[sm])
            groups->of_sm[sm] =
                sets.label[sm] == sm ? ++groups->count : groups->of_sm[sets.label[sm]];
    return true;
}
