#include "bench/probes/probes.h"
#include "bench/workloads/local/local_array.h"

static bool prepare(struct trial *trial)
{
    struct kernel_resources resources = {0};
    LAUNCH(trial, local_loads_resources, &resources);
    note_resources(trial, resources);
    trial_set_limit_per_cycle(trial, trial->device->l1_bytes_per_cycle);
    return local_words(trial) != 0;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t words = local_words(trial);
    struct data data = data_random(trial->seed);
    struct grid grid = grid_of_warps(trial);
    LAUNCH(trial, local_loads, grid, words, data);
    uint32_t thread_sum =
        data_ring_sum(data, words, 0, (uint64_t)grid_rounds(grid) * LOCAL_ROUND_LOADS);
    sample->bytes = grid_timed_thread_rounds(grid) * LOCAL_ROUND_LOADS * 4;
    return trial_collect(trial, grid, grid.blocks * grid.threads * thread_sum, sample);
}

const struct probe local_bandwidth_probe = {
    .name = "local.bandwidth",
    .version = 1,
    .section = SECTION_LOCAL,
    .order = 3020,
    .summary = "Bandwidth of a dynamically indexed array",
    .method = "Every thread on every SM reads its own array round and round, 4 bytes at a time.",
    .reading = "Bandwidth falls as the arrays of all threads that run at once outgrow the caches.",
    .parameters = {LOCAL_SIZE_PARAMETER("32,1K"),
                   WARPS_PARAMETER(.values = "8,32", .quick = "32", .cpu = "32", .max = 32)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_SM,
    .findings = {{"local.read_bandwidth", "Local memory read bandwidth, L1 hits",
                  .tolerance = TOLERANCE_CLOCKED, .at = "size=32 warps=32", .level = IN_LOCAL,
                  .role = FINDING_READ_BANDWIDTH}},
    .sampling = {.sample_seconds = 300e-6},
    .prepare = prepare,
    .sample = sample,
};
