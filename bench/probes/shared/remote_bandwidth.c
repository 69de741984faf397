#include "bench/probes/probes.h"
#include "bench/workloads/chip/clusters.h"

PROBE_STATE(struct clusters)

static bool prepare(struct trial *trial)
{
    return clusters_prepare(trial, state_of(trial), 2);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return clusters_sample_loads(trial, state_of(trial), threads_of_warps(trial), sample);
}

const struct probe shared_remote_bandwidth_probe = {
    .name = "shared.remote_bandwidth",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2100,
    .summary = "Bandwidth of another block's shared memory",
    .method = "All SMs form clusters of two blocks, and each block reads the other's shared memory "
              "with 16-byte loads.",
    .reading = "The plateau is what the network between SMs carries, for the whole GPU.",
    .parameters = {WARPS_PARAMETER(.title = "Warps per SM", .values = "1..32", .quick = "32",
                                   .max = 32)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"dsmem.read_bandwidth", "Another block's shared memory, read bandwidth",
                  .tolerance = TOLERANCE_LOOSE, .at = "warps=32", .level = IN_REMOTE_SHARED,
                  .role = FINDING_READ_BANDWIDTH}},
    .capabilities = CAPABILITY_CLUSTERS,
    .sampling = {.sample_seconds = 200e-6},
    .prepare = prepare,
    .sample = sample,
};
