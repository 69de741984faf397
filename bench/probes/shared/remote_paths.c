#include "bench/probes/probes.h"
#include "bench/workloads/chip/clusters.h"

PROBE_STATE(struct clusters)

enum { PATH_LOAD, PATH_STORE, PATH_BULK };
/* A few warps fill the network. With many more, stores get slower and unsteady. */
enum { WARPS = 8, BULK_STAGES = 4 };

static bool prepare(struct trial *trial)
{
    if (!clusters_prepare(trial, state_of(trial), trial_u32(trial, "cluster")))
        return false;
    return trial_value(trial, "path") != PATH_BULK ||
           (trial_needs(trial, CAPABILITY_BULK_COPIES) &&
            clusters_prepare_copies(trial, state_of(trial), CLUSTER_TO_NEXT, BULK_STAGES));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t threads = WARPS * trial->device->warp_lanes;
    switch (trial_value(trial, "path")) {
    case PATH_LOAD:
        return clusters_sample_loads(trial, state_of(trial), threads, sample);
    case PATH_STORE:
        return clusters_sample_stores(trial, state_of(trial), threads, sample);
    default:
        return clusters_sample_copies(trial, state_of(trial), sample);
    }
}

static bool verify(struct trial *trial)
{
    return trial_value(trial, "path") != PATH_BULK ||
           clusters_verify_copies(trial, state_of(trial));
}

const struct probe shared_remote_paths_probe = {
    .name = "shared.remote_paths",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2110,
    .summary = "From block to block: loads, stores and bulk copies",
    .method = "As many clusters run as fit, with one block on each SM. Every block reads or writes "
              "the shared memory of the next in its cluster, with 16-byte accesses from eight "
              "warps, or with bulk copies through four stages.",
    .reading = "The values are for the whole GPU. Larger clusters leave some SMs idle, since a "
               "cluster must fit one group of SMs: each point's `sms` says how many took part.",
    .figure = FIGURE_BARS,
    .parameters = {CLUSTER_PARAMETER(.values = "2,4,8", .quick = "2", .thorough = "2..16",
                                     .min = 2),
                   {"path", .help = "how the data moves",
                    .choices = CHOICES("load", "store", "bulk"), .quick = "store,bulk"},
                   CLUSTER_CHUNK_PARAMETER(.values = "40K")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"dsmem.write_bandwidth", "Another block's shared memory, write bandwidth",
                  .tolerance = TOLERANCE_LOOSE, .at = "cluster=2 path=store",
                  .level = IN_REMOTE_SHARED, .role = FINDING_WRITE_BANDWIDTH},
                 {"dsmem.bulk_bandwidth", "Another block's shared memory, bulk copy bandwidth",
                  "Pairs of blocks can hand data to each other at {} with bulk copies, which leave "
                  "their threads free for other work.",
                  TOLERANCE_LOOSE, .at = "cluster=2 path=bulk"}},
    .capabilities = CAPABILITY_CLUSTERS,
    .sampling = {.sample_seconds = 250e-6, .precision = 0.015, .point_seconds = 3e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
