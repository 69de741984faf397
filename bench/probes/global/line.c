#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

enum { CACHE_L1, CACHE_L2 };

static const char too_gradual[] = "a CPU's L2 gives way too gradually to show its line size";

static bool prepare(struct trial *trial)
{
    bool l1 = trial_value(trial, "cache") == CACHE_L1;
    const char *l2 =
        trial_has_finding(trial, "l2.near_capacity") ? "l2.near_capacity" : "l2.capacity";
    if (!l1 && on_cpu(trial))
        return trial_skip(trial, "%s", too_gradual);
    double capacity;
    if (!trial_finding(trial, l1 ? "l1.capacity" : l2, &capacity))
        return false;
    struct chain chain = chain_over(trial, (uint64_t)(LINE_FOOTPRINT_FACTOR * capacity),
                                    trial_value(trial, "stride"));
    /* A CPU would prefetch a chain that is in order. */
    chain.in_order = !on_cpu(trial);
    /* Without jitter, a power-of-two stride would leave whole sets of the cache unused. */
    chain.jitter_bytes = sizeof(uint64_t);
    if (!pointer_chase_build(trial, state_of(trial), l1 ? CHASE_CACHED : CHASE_PAST_L1, 0, chain,
                             MEMORY_DEVICE))
        return false;
    pointer_chase_keep_warm(trial, state_of(trial));
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

static void annotate(const struct analysis *analysis)
{
    mark_granule(analysis, "cache=l1", "L1 line", derive_line);
    mark_granule(analysis, "cache=l2", "L2 line", derive_line);
}

const struct probe global_line_probe = {
    .name = "global.line",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4080,
    .summary = "Line size of L1 and L2",
    .method = "A chase in address order over one and a half times the measured capacity, with one "
              "node at a random place in each stride. Up to the line size, every line is touched "
              "and the cache overflows. At twice that, half the lines are, and they fit.",
    .reading = "The last stride before a curve drops is that cache's line size.",
    .y_axis = Y_AXIS_TIGHT,
    .parameters = {BYTES_PARAMETER("stride", .help = "bytes for each node", .values = "32..1K",
                                   .quick = "32..512", .min = 8, .power_of_two = true),
                   {"cache", .help = "the cache that overflows", .choices = CHOICES("l1", "l2"),
                    .cpu = "l1"}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {GRANULE_FINDING("l1.line", "L1 line", .at = "cache=l1", .derive = derive_line),
                 GRANULE_FINDING("l2.line", "L2 line", .at = "cache=l2", .derive = derive_line,
                                 .not_on_cpu = too_gradual)},
    .needs = &global_latency_probe,
    .cpu = {.method =
                "A shuffled chase over one and a half times L1's measured capacity, with one node "
                "at a random place in each stride. Up to the line size, every line is touched and "
                "the cache overflows. At twice that, half the lines are, and they fit.",
            .reading = "The last stride before the curve drops is the line size.",
            .summary = "Line size of L1"},
    .sampling = {.sample_seconds = 60e-6, .precision = 0.04, .point_seconds = 3e-3},
    .prepare = prepare,
    .sample = sample,
    .annotate = annotate,
};
