#include "bench/probes/probes.h"
#include "bench/workloads/global/stream.h"

PROBE_STATE(struct stream)

static bool prepare(struct trial *trial)
{
    trial_set_limit(trial, device_link_limit(trial->device));
    return stream_prepare(trial, state_of(trial), trial_u32(trial, "op"),
                          trial_value(trial, "size"), MEMORY_PINNED);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return stream_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return stream_verify(trial, state_of(trial));
}

const struct probe transfer_mapped_bandwidth_probe = {
    .name = "transfer.mapped_bandwidth",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9050,
    .summary = "Kernels that read and write mapped host memory",
    .method =
        "A kernel streams once over pinned host memory with 16-byte accesses, with no copy call.",
    .reading = "Compare with transfer.pinned: data that is touched once need not be copied first.",
    .figure = FIGURE_BARS,
    .parameters = {STREAM_OP_PARAMETER("read", "write"),
                   SIZE_PARAMETER(.help = "bytes in the buffer", .values = "32M",
                                  .min = STREAM_TILE_BYTES)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"mapped.read_bandwidth", "Kernel reading host memory",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "op=read"},
                 {"mapped.write_bandwidth", "Kernel writing host memory",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "op=write"}},
    .capabilities = CAPABILITY_MAPPED_MEMORY,
    .sampling = {.precision = 0.01},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
