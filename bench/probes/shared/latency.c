#include "bench/probes/probes.h"
#include "bench/workloads/shared/bank_pattern.h"

PROBE_STATE(struct shared_pattern)

static bool prepare(struct trial *trial)
{
    return bank_pattern_prepare_strided(trial, state_of(trial), trial_u32(trial, "width"),
                                        trial_value(trial, "stride"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return bank_pattern_sample_latency(trial, state_of(trial), sample);
}

const struct probe shared_latency_probe = {
    .name = "shared.latency",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2010,
    .summary = "Shared memory latency against stride",
    .method = "One warp chases addresses through shared memory, with lane i on element i times the "
              "stride. Each element holds the next address, so a hop is one load.",
    .reading = "Stride 1 is the plain latency. Each further way of a conflict adds only a little, "
               "so latency alone understates what conflicts cost.",
    .figure = FIGURE_MAP,
    .parameters = {{"stride", "elements", "elements from one lane to the next",
                    .values = "0..33,64", .quick = "0,1,2,4,8,16,32,33",
                    .cpu = "0,1,2,4,8,16,32,33", .max = 1024},
                   WIDTH_PARAMETER(.values = "4,8,16", .quick = "4", .cpu = "4", .min = 4)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"shared.latency", "Shared memory latency", .tolerance = TOLERANCE_ON_CHIP,
                  .at = "stride=1 width=4", .level = IN_SHARED, .role = FINDING_LATENCY}},
    .sampling = {.sample_seconds = 25e-6},
    .prepare = prepare,
    .sample = sample,
};
