#include "bench/workloads/geometry_findings.h"
#include "bench/workloads/pointer_chase.h"

/* Few enough for any L2, so that only the pages change from point to point. */
enum { NODES = 4096 };

static bool prepare(struct trial *trial)
{
    uint64_t stride_bytes = round_down(trial_value(trial, "span") / NODES, CHASE_STRIDE_BYTES);
    struct chain chain = chain_over(trial, NODES * stride_bytes, stride_bytes);
    chain.jitter_bytes = CHASE_STRIDE_BYTES;
    return pointer_chase_build(trial, CHASE_PAST_L1, 0, chain, MEMORY_DEVICE) &&
           pointer_chase_keep_warm(trial);
}

const struct probe global_tlb_probe = {
    .name = "global.tlb",
    .version = 1,
    .summary = "TLB reach",
    .method = "A chase through 4096 lines that L2 holds, spread at random over a growing span of "
              "addresses, past L1.",
    .reading = "The lines stay the same in number, so a step can only be address translation. A "
               "flat curve means that the TLBs reach at least as far as the sweep.",
    .parameters = {BYTES_PARAMETER("span", .help = "the range of addresses",
                                   .title = "Address span", .values = "1M..4G",
                                   .quick = "1M,16M,256M,1G,2G,4G", .thorough = "1M..64G:2",
                                   .min = NODES * CHASE_STRIDE_BYTES)},
    .metrics = {&metric_latency},
    .findings = {CAPACITY_FINDING(
        "tlb.reach", "TLB reach",
        "Random accesses over more than {} also pay for address translation.",
        .derive = derive_capacity)},
    .sampling = {.sample_seconds = 100e-6, .precision = 0.01, .point_seconds = 4e-3},
    .state_bytes = sizeof(struct pointer_chase),
    .prepare = prepare,
    .sample = pointer_chase_sample,
};
