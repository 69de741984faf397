#include "bench/probes/probes.h"
#include "bench/workloads/constant/constant_chain.h"

PROBE_STATE(struct constant_chain)

static bool prepare(struct trial *trial)
{
    uint32_t lanes = trial->device->warp_lanes;
    if (trial_value(trial, "addresses") > lanes)
        return trial_clip(trial);
    /* More nodes than lanes, so that lanes which start apart stay apart. */
    struct chain chain = {.nodes = lanes + 1, .stride_bytes = 4, .in_order = true};
    return constant_chain_prepare(trial, state_of(trial), chain, lanes,
                                  trial_u32(trial, "addresses"));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return constant_chain_sample(trial, state_of(trial), sample);
}

const struct probe constant_divergence_probe = {
    .name = "constant.divergence",
    .version = 1,
    .section = SECTION_CONSTANT,
    .order = 5030,
    .leads = true,
    .summary = "Constant memory against distinct addresses in a warp",
    .method = "A warp chases offsets through a few cached words of constant memory, with its lanes "
              "spread over some distinct addresses.",
    .reading =
        "Where the constant cache serves one address at a time, latency grows in a straight line.",
    .parameters = {{"addresses", "count", "distinct addresses in the warp",
                    .title = "Distinct addresses in the warp", .values = "1..32",
                    .quick = "1,2,4,8,16,32", .min = 1, .max = MAX_WARP_LANES}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"constant.divergence_slowdown", "32 distinct constant addresses, slowdown",
                  "A load takes {} as long when a warp's lanes read 32 different constants as when "
                  "they all read one. Shared memory serves such a table at once, if the lanes read "
                  "different banks.",
                  TOLERANCE_ON_CHIP, "addresses=32", "addresses=1", .better = BETTER_LOWER}},
    .not_on_cpu = {"it needs lanes that load together, which a CPU lacks"},
    .capabilities = CAPABILITY_INDEXED_CONSTANTS,
    .sampling = {.sample_seconds = 40e-6},
    .prepare = prepare,
    .sample = sample,
};
