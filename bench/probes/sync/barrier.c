#include "bench/probes/probes.h"
#include "kernels/sync.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    struct grid grid = trial_grid(trial, 1, threads_of_warps(trial));
    LAUNCH(trial, barriers, grid);
    sample->operations = (double)grid.iterations * BARRIER_ROUND_WAITS;
    return trial_collect(trial, grid, grid.threads * grid_rounds(grid), sample);
}

const struct probe sync_barrier_probe = {
    .name = "sync.barrier",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8020,
    .summary = "The cost of __syncthreads",
    .method = "One block runs barriers back to back. Once in 32, its warps pass a token on, which "
              "shows that the barriers hold.",
    .reading =
        "The cost grows with the warps that must arrive, so smaller blocks synchronise faster.",
    .parameters = {WARPS_PARAMETER(.title = "Warps in the block", .values = "1,2,4..32:2",
                                   .quick = "8,32", .max = 32)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"sync.barrier_latency", "__syncthreads, 256 threads",
                  "A barrier costs a block of 256 threads {}, even when no warp is late.",
                  TOLERANCE_ON_CHIP, .at = "warps=8", .role = FINDING_LATENCY}},
    .sampling = {.sample_seconds = 50e-6},
    .sample = sample,
};
