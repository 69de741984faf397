#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"

PROBE_STATE(struct stream)

static bool prepare(struct trial *trial)
{
    if (on_cpu(trial) && trial_value(trial, "op") == STREAM_WRITE)
        return trial_skip(trial, "a CPU's cores would take the lines from each other's L2");
    return stream_prepare(trial, state_of(trial), trial_u32(trial, "op"),
                          level_footprint(trial, LEVEL_L2), MEMORY_DEVICE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct stream *stream = state_of(trial);
    stream_choose_shape(trial, stream);
    return stream_sample(trial, stream, sample);
}

static bool verify(struct trial *trial)
{
    return stream_verify(trial, state_of(trial));
}

/* 0.1.0 stored a limit that the hardware does not have. */
static void correct(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->curves->series_count; i++)
        analysis->curves->series[i].limit.value = NAN;
}

const struct probe global_l2_probe = {
    .name = "global.l2",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4060,
    .summary = "L2 bandwidth",
    .method =
        "Blocks stream again and again over a third of L2, one tile each, with 16-byte accesses "
        "that bypass L1. A short search picks the tile's shape, which is then measured afresh.",
    .reading = "The slices of L2 bound these. The driver does not say how many there are, nor "
               "their clock, so no limit is given.",
    .figure = FIGURE_BARS,
    .parameters = {STREAM_OP_PARAMETER("read", "write"),
                   STREAM_SHAPE_PARAMETERS("128..1024", "2,4,8")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"l2.read_bandwidth", "L2 read bandwidth", .tolerance = TOLERANCE_L2_READ,
                  .at = "op=read", .level = IN_L2, .role = FINDING_READ_BANDWIDTH},
                 {"l2.write_bandwidth", "L2 write bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=write", .level = IN_L2, .role = FINDING_WRITE_BANDWIDTH}},
    .sampling = {.sample_seconds = 0.8e-3, .precision = 0.002, .point_seconds = 0.03},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .correct = correct,
};
