#include "bench/workloads/bank_pattern.h"

static bool prepare(struct trial *trial)
{
    return bank_pattern_prepare(trial, trial_u32(trial, "width"), trial_list(trial, "lanes"));
}

const struct probe shared_pattern_probe = {
    .name = "shared.pattern",
    .version = 1,
    .section = SECTION_SHARED,
    .summary = "Your own shared memory pattern",
    .method = "A full block repeats one load, in which each lane reads the element that the lanes "
              "parameter "
              "gives it. The cost is the SM's cycles for one request of a warp, at saturation.",
    .reading = "With no conflict, a request costs one cycle for every 128 bytes that it delivers.",
    .figure = FIGURE_BARS,
    .parameters = {WIDTH_PARAMETER(.title = "Access width", .values = "4", .min = 4),
                   {"lanes", .help = "the element index of each of the 32 lanes", .role = ROLE_LIST,
                    .values = "0..31", .max = UINT32_MAX, .length = WARP_LANES}},
    .metrics = {&metric_request_cost},
    .clock = PACED_BY_SM,
    .findings = {{"shared.pattern_cycles", "Your shared memory pattern, per request",
                  .tolerance = TOLERANCE_ON_CHIP}},
    .sampling = {.sample_seconds = 200e-6},
    .state_bytes = sizeof(struct shared_pattern),
    .prepare = prepare,
    .sample = bank_pattern_sample_cost,
};
