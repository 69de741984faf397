#include "bench/workloads/bank_pattern.h"

PROBE_STATE(struct shared_pattern)

/* The length of the "lanes" parameter, which is parsed before a GPU is known. */
enum { LISTED_LANES = 32 };

static bool prepare(struct trial *trial)
{
    if (trial->device->warp_lanes != LISTED_LANES)
        return trial_skip(trial, "the pattern has %d lanes, and this GPU's warps have %u",
                          LISTED_LANES, trial->device->warp_lanes);
    return bank_pattern_prepare(trial, state_of(trial), trial_u32(trial, "width"),
                                trial_list(trial, "lanes"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return bank_pattern_sample_loads(trial, state_of(trial), 1, sample);
}

const struct probe shared_pattern_probe = {
    .name = "shared.pattern",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2060,
    .summary = "Your own shared memory pattern",
    .method = "A full block repeats one load, in which each lane reads the element that the lanes "
              "parameter "
              "gives it. The cost is the SM's cycles for one request of a warp, at saturation.",
    .reading = "With no conflict, a request costs one cycle for every 128 bytes that it delivers.",
    .figure = FIGURE_BARS,
    .parameters = {WIDTH_PARAMETER(.title = "Access width", .values = "4", .min = 4),
                   {"lanes", .help = "the element index of each of the 32 lanes", .role = ROLE_LIST,
                    .values = "0..31", .max = UINT32_MAX, .length = LISTED_LANES}},
    .metrics = {&metric_request_cost},
    .clock = PACED_BY_SM,
    .findings = {{"shared.pattern_cycles", "Your shared memory pattern, per request",
                  .tolerance = TOLERANCE_ON_CHIP}},
    .sampling = {.sample_seconds = 200e-6},
    .prepare = prepare,
    .sample = sample,
};
