#include "bench/workloads/constant_chain.h"

static bool prepare(struct trial *trial)
{
    /* More nodes than lanes, so that lanes which start apart stay apart. */
    struct chain chain = {.nodes = WARP_LANES + 1, .stride_bytes = 4, .in_order = true};
    return constant_chain_prepare(trial, chain, WARP_LANES, trial_u32(trial, "addresses"));
}

const struct probe constant_divergence_probe = {
    .name = "constant.divergence",
    .version = 1,
    .section = SECTION_CONSTANT,
    .summary = "Constant memory against distinct addresses in a warp",
    .method = "A warp chases offsets through a few cached words of constant memory, with its lanes "
              "spread over some distinct addresses.",
    .reading =
        "The constant cache serves one address at a time, so latency grows in a straight line.",
    .parameters = {{"addresses", "count", "distinct addresses in the warp",
                    .title = "Distinct addresses in the warp", .values = "1..32",
                    .quick = "1,2,4,8,16,32", .min = 1, .max = WARP_LANES}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"constant.divergence_slowdown", "32 distinct constant addresses, slowdown",
                  "When every lane reads another constant, the load takes {} as long: keep such "
                  "tables in shared memory.",
                  TOLERANCE_ON_CHIP, "addresses=32", "addresses=1", .better = BETTER_LOWER}},
    .sampling = {.sample_seconds = 40e-6},
    .state_bytes = sizeof(struct constant_chain),
    .prepare = prepare,
    .sample = constant_chain_sample,
};
