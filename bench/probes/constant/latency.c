#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/constant/constant_chain.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct constant_chain)

static bool prepare(struct trial *trial)
{
    struct chain chain =
        chain_over(trial, trial_value(trial, "size"), trial_value(trial, "stride"));
    return constant_chain_prepare(trial, state_of(trial), chain, 1, 1);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return constant_chain_sample(trial, state_of(trial), sample);
}

static const char no_cache[] = "a CPU has no constant cache";

const struct probe constant_latency_probe = {
    .name = "constant.latency",
    .version = 2,
    .section = SECTION_CONSTANT,
    .order = 5010,
    .leads = true,
    .summary = "Constant memory latency against footprint",
    .method = "One thread chases byte offsets through a shuffled chain in constant memory, "
              "after one lap to warm it. In OpenCL, that is a constant argument, which a driver "
              "may serve from L1, as NVIDIA's does on Hopper.",
    .reading = "The first plateau is the nearest cache that serves constants, and the second the "
               "level behind it.",
    .parameters = {SIZE_PARAMETER(.help = "the footprint", .title = "Footprint",
                                  .values = "256..64K:2", .quick = "256..8K,64K",
                                  .thorough = "256..64K:8", .min = 8),
                   BYTES_PARAMETER("stride", .help = "bytes for each node", .values = "64",
                                   .min = 4, .power_of_two = true)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings =
        {{"constant.latency", "Constant memory latency", .tolerance = TOLERANCE_ON_CHIP,
          .at = "size=512", .level = IN_CONSTANT, .role = FINDING_LATENCY},
         CAPACITY_FINDING(
             "constant.capacity", "Constant cache capacity",
             "Every load from constant memory hits while a kernel's hot constants fit in {}.",
             .derive = derive_capacity, .not_on_cpu = no_cache, .level = IN_CONSTANT,
             .role = FINDING_CAPACITY),
         {"constant.next_latency", "Constant memory latency, next level",
          .tolerance = TOLERANCE_LOOSE, .derive = derive_next_level, .not_on_cpu = no_cache,
          .role = FINDING_LATENCY, .unit = "cycles", .better = BETTER_LOWER,
          .source = SOURCE_INFERRED},
         CAPACITY_FINDING("constant.next_capacity", "Constant cache capacity, next level",
                          .derive = derive_next_capacity, .not_on_cpu = no_cache)},
    .refine = BISECT_FEET,
    .sampling = {.sample_seconds = 50e-6, .point_seconds = 3e-3},
    .prepare = prepare,
    .sample = sample,
    .annotate = annotate_edges,
};
