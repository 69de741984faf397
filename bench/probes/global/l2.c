#include "bench/workloads/resident_loop.h"
#include "bench/workloads/stream.h"

static bool prepare(struct trial *trial)
{
    /* Each SM's port to L2. The slices of L2 itself cannot be counted from the attributes. */
    trial_set_limit(trial, device_nominal_limit(trial->device, 64));
    return stream_prepare(trial, trial->state, trial_u32(trial, "op"),
                          level_footprint(trial, LEVEL_L2), MEMORY_DEVICE);
}

const struct probe global_l2_probe = {
    .name = "global.l2",
    .version = 1,
    .summary = "L2 bandwidth",
    .method =
        "Blocks stream again and again over a third of L2, one tile each, with 16-byte accesses "
        "that bypass L1. A short search picks the tile's shape, which is then measured afresh.",
    .reading = "The nominal limit is the SMs' ports. The slices of L2 are the nearer bound.",
    .figure = FIGURE_BARS,
    .parameters = {STREAM_OP_PARAMETER("read", "write"),
                   STREAM_SHAPE_PARAMETERS("128..1024", "2,4,8")},
    .metrics = {&metric_bandwidth},
    .findings = {{"l2.read_bandwidth", "L2 read bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=read"},
                 {"l2.write_bandwidth", "L2 write bandwidth", .tolerance = TOLERANCE_BANDWIDTH,
                  .at = "op=write"}},
    .sampling = {.sample_seconds = 0.8e-3, .precision = 0.002, .point_seconds = 0.03},
    .state_bytes = sizeof(struct stream),
    .prepare = prepare,
    .sample = stream_sample_shaped,
    .verify = stream_verify_state,
};
