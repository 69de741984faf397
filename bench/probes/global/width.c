#include "bench/probes/probes.h"
#include "bench/workloads/global/coalescing.h"

PROBE_STATE(struct coalescing)

static bool prepare(struct trial *trial)
{
    uint32_t loads = trial_u32(trial, "loads");
    if (loads != 1 && loads != 4)
        return trial_skip(trial, "there are kernels for 1 and 4 loads");
    return coalescing_prepare(
        trial, state_of(trial),
        (struct access_pattern){.width = trial_u32(trial, "width"), .loads = loads, .pitch = 1});
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return coalescing_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return coalescing_verify(trial, state_of(trial));
}

const struct probe global_width_probe = {
    .name = "global.width",
    .version = 2,
    .oldest_usable_version = 2,
    .section = SECTION_GLOBAL,
    .order = 4180,
    .summary = "Bandwidth against access width",
    .method = "Neighbouring threads read neighbouring elements of a buffer in DRAM, with one or "
              "four loads in flight in each. A block reads 16 KiB, so that the rate at which "
              "blocks start is not the bound.",
    .reading = "Narrow loads keep too few bytes in flight. Wider loads, or more of them in a "
               "thread, close the gap.",
    .parameters = {WIDTH_PARAMETER(.title = "Access width", .values = "1..16", .quick = "4,16",
                                   .cpu = "4,16", .min = 1),
                   {"loads", "count", "loads in flight in a thread", .values = "1,4", .quick = "1",
                    .cpu = "1", .min = 1, .max = 4}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.vector_gain", "16-byte against 4-byte loads, speed-up",
                  "With one load in flight in each thread, float4 reads DRAM {} as fast as float.",
                  TOLERANCE_LOOSE, "width=16 loads=1", "width=4 loads=1"}},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
