#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"

PROBE_STATE(struct pointer_chase)

/* Fewer hops than nodes, so that no sample meets a line twice. */
enum { NODES = 4096, ITERATIONS = 4 };

static bool prepare(struct trial *trial)
{
    uint64_t stride_bytes = round_down(trial_value(trial, "span") / NODES, CHASE_STRIDE_BYTES);
    state_of(trial)->iterations = ITERATIONS;
    return pointer_chase_build(trial, state_of(trial), CHASE_PAST_L1, 0,
                               chain_over(trial, NODES * stride_bytes, stride_bytes),
                               MEMORY_PINNED) &&
           pointer_chase_evict(trial);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

const struct probe transfer_mapped_latency_probe = {
    .name = "transfer.mapped_latency",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9060,
    .summary = "Latency of mapped host memory",
    .method = "One GPU thread chases pointers through 4096 lines of pinned host memory.",
    .reading = "Each hop is a round trip over the link.",
    .figure = FIGURE_BARS,
    .parameters = {BYTES_PARAMETER("span", .help = "the range of addresses",
                                   .title = "Address span", .values = "1M,32M", .quick = "1M",
                                   .min = NODES * CHASE_STRIDE_BYTES)},
    .metrics = {&metric_latency},
    .clock = PACED_BY_HOST,
    .findings = {{"pinned.latency", "Host memory latency, from a kernel",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "span=1M", .level = IN_HOST_PINNED,
                  .role = FINDING_LATENCY}},
    .capabilities = CAPABILITY_MAPPED_MEMORY,
    .sampling = {.precision = 0.03, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
};
