#include "bench/probes/probes.h"
#include "kernels/remote.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t blocks = 2 * trial_u32(trial, "clusters");
    if (blocks > trial->device->sm_count)
        return trial_clip(trial);
    struct grid grid = trial_grid(trial, blocks, 1);
    LAUNCH(trial, remote_chase, grid);
    uint32_t end = grid_rounds(grid) * REMOTE_ROUND_HOPS % REMOTE_CHASE_NODES;
    sample->operations = grid_timed_thread_rounds(grid) * REMOTE_ROUND_HOPS;
    return trial_collect(trial, grid, blocks * end, sample);
}

const struct probe shared_remote_latency_probe = {
    .name = "shared.remote_latency",
    .version = 2,
    .section = SECTION_SHARED,
    .order = 2090,
    .summary = "Latency of another block's shared memory",
    .method = "In clusters of two blocks on two SMs, one thread of each block chases addresses "
              "through the other's shared memory. The finding is the mean over the most clusters, "
              "since a single pair's distance differs from card to card.",
    .reading =
        "Compare the bars with the latency of a block's own shared memory, and with that of L2.",
    .figure = FIGURE_BARS,
    .parameters = {{"clusters", "count", "clusters at work at once", .scale = SCALE_LOG,
                    .values = "1,4,16", .quick = "4,16", .min = 1, .max = 1024}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"dsmem.latency", "Another block's shared memory, latency",
                  .tolerance = TOLERANCE_LATENCY, .level = IN_REMOTE_SHARED,
                  .role = FINDING_LATENCY}},
    .capabilities = CAPABILITY_CLUSTERS,
    .sampling = {.sample_seconds = 100e-6},
    .sample = sample,
};
