#include "bench/probes/probes.h"
#include "bench/workloads/global/coalescing.h"

PROBE_STATE(struct coalescing)

static bool prepare(struct trial *trial)
{
    return coalescing_prepare(trial, state_of(trial),
                              (struct access_pattern){.width = trial_u32(trial, "width"),
                                                      .loads = 4,
                                                      .pitch = trial_u32(trial, "stride")});
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return coalescing_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return coalescing_verify(trial, state_of(trial));
}

const struct probe global_stride_probe = {
    .name = "global.stride",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4160,
    .summary = "Coalescing by stride",
    .method = "Thread i reads element i times the stride of a buffer in DRAM. Only the bytes that "
              "threads ask for are counted. A stride of several lines goes over the buffer again, "
              "a line further on each time, so that no cache can hold what it reads.",
    .reading = "Useful bandwidth falls with the stride, because whole sectors move for single "
               "elements, until each element has a fetch to itself.",
    .y_axis = Y_AXIS_LOG,
    .parameters = {{"stride", "elements", "elements from one thread to the next",
                    .scale = SCALE_LOG, .values = "1..64:2", .quick = "1,2,32", .cpu = "1,32",
                    .min = 1, .max = 1024},
                   WIDTH_PARAMETER(.values = "4,16", .quick = "4", .cpu = "4", .min = 1)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.stride_slowdown", "Stride 32 against stride 1, slowdown",
                  "Reading one float in 32, as from an array of large structures, takes {} as long "
                  "per float as reading neighbours.",
                  TOLERANCE_LOOSE, "stride=1 width=4", "stride=32 width=4",
                  .better = BETTER_LOWER}},
    .sampling = {.precision = 0.01},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
