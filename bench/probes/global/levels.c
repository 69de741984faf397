#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"
#include "bench/workloads/global/resident_loop.h"

PROBE_STATE(struct pointer_chase)

static bool prepare(struct trial *trial)
{
    enum level level = trial_u32(trial, "level");
    if (level == LEVEL_DRAM)
        return pointer_chase_prepare_cold(trial, state_of(trial), CHASE_EVERY_SM);
    return pointer_chase_prepare_warm(trial, state_of(trial),
                                      level == LEVEL_L1 ? CHASE_CACHED : CHASE_PAST_L1,
                                      CHASE_EVERY_SM, level_footprint(trial, level) / 2);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

/* On a split L2, a line that is read again and again is served by the SM's own side. */
static struct finding_value l2_latency(const struct analysis *analysis, const char *at)
{
    struct finding_value latency = analysis_point(analysis, at);
    if (analysis_earlier(analysis, "l2.partitions").estimate.value > 1)
        latency.level = (struct finding_level)IN_L2_NEAR;
    return latency;
}

const struct probe global_levels_probe = {
    .name = "global.levels",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4020,
    .summary = "Latency of L1, L2 and DRAM",
    .method = "One thread on every SM chases pointers through a shuffled chain with one node in "
              "every 128 bytes. The chain fits L1, fits L2 and bypasses L1, or is four times L2 "
              "and has been pushed out of it. A sample is the median over the SMs.",
    .reading =
        "Each bar is the wait for one load that this level serves, on an otherwise idle GPU.",
    .figure = FIGURE_BARS,
    .parameters = {LEVEL_PARAMETER()},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"l1.latency", "L1 latency", .tolerance = TOLERANCE_ON_CHIP, .at = "level=l1",
                  .level = IN_L1, .role = FINDING_LATENCY, .clock = PACED_BY_SM},
                 {"l2.latency", "L2 latency", .tolerance = TOLERANCE_LATENCY, .at = "level=l2",
                  .derive = l2_latency, .unit = "cycles", .better = BETTER_LOWER, .level = IN_L2,
                  .role = FINDING_LATENCY},
                 {"dram.latency", "DRAM latency", .tolerance = TOLERANCE_DRAM_LATENCY,
                  .at = "level=dram", .level = IN_DRAM, .role = FINDING_LATENCY}},
    .needs = &global_sides_probe,
    .cpu = {.method = "One thread chases pointers through a shuffled chain with one node in every "
                      "128 bytes. The chain fits L1, fits L2, or is twice the last cache and has "
                      "been pushed out of it.",
            .reading = "Each bar is the wait for one load that this level serves. L3's comes from "
                       "the curve of latency against working set."},
    .sampling = {.sample_seconds = 300e-6, .precision = 0.002},
    .prepare = prepare,
    .sample = sample,
};
