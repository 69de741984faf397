#include "kernels/shuffle.h"
#include "bench/probes/probes.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    struct grid grid = trial_grid(trial, 1, threads_of_warps(trial));
    LAUNCH(trial, shuffles, grid);
    uint32_t end = (1 + grid_rounds(grid) * SHUFFLE_ROUND_HOPS) % grid.warp_lanes;
    sample->operations = (double)grid.iterations * SHUFFLE_ROUND_HOPS;
    return trial_collect(trial, grid, grid_warps(grid) * end, sample);
}

const struct probe register_shuffle_probe = {
    .name = "register.shuffle",
    .version = 1,
    .section = SECTION_REGISTERS,
    .order = 1040,
    .summary = "Latency of a warp shuffle",
    .method = "Each warp runs a chain of shuffles, in which each result names the lane that the "
              "next one reads.",
    .reading = "The curve starts at the latency of one shuffle, and rises once the warps queue for "
               "the unit that serves them.",
    .parameters = {WARPS_PARAMETER(.title = "Warps per SM", .values = "1..32", .quick = "1",
                                   .max = 32)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"register.shuffle_latency", "Warp shuffle latency",
                  "A value reaches another lane of its warp in {}, with no barrier.",
                  TOLERANCE_ON_CHIP, .at = "warps=1", .role = FINDING_LATENCY}},
    .capabilities = CAPABILITY_SHUFFLES,
    .sampling = {.sample_seconds = 50e-6},
    .sample = sample,
};
