#include "bench/probes/probes.h"
#include "kernels/sync.h"

/* The presets count warps of 32 lanes. Other widths get blocks of the same sizes. A CPU's warps
 * have 8 lanes, so it keeps the blocks of 32 and 256 threads. */
static uint64_t adjust(struct trial *trial, uint64_t warps)
{
    return 32 * warps / trial->device->warp_lanes;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct grid grid = trial_grid(trial, 1, threads_of_warps(trial));
    LAUNCH(trial, barriers, grid);
    sample->operations = (double)grid.iterations * BARRIER_ROUND_WAITS;
    return trial_collect(trial, grid, grid.threads * grid_rounds(grid), sample);
}

static struct finding_value latency(const struct analysis *analysis, const char *at)
{
    (void)at;
    return analysis_point(
        analysis, pool_printf(analysis->pool, "warps=%u", 256 / analysis_warp_lanes(analysis)));
}

const struct probe sync_barrier_probe = {
    .name = "sync.barrier",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8020,
    .leads = true,
    .summary = "The cost of a barrier",
    .method = "One block runs barriers (__syncthreads in CUDA) back to back. Once in 32, its warps "
              "pass a token on, which "
              "shows that the barriers hold.",
    .reading =
        "The cost grows with the warps that must arrive, so smaller blocks synchronise faster.",
    .parameters = {WARPS_PARAMETER(.title = "Warps in the block", .values = "1,2,4..32:2",
                                   .quick = "8,32", .cpu = "4,32", .max = 32)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"sync.barrier_latency", "Barrier, 256 threads", .tolerance = TOLERANCE_ON_CHIP,
                  .at = "warps=8", .derive = latency, .unit = "cycles", .better = BETTER_LOWER,
                  .role = FINDING_LATENCY}},
    .sampling = {.sample_seconds = 50e-6},
    .adjust = adjust,
    .sample = sample,
};
