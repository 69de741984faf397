#include "bench/probes/probes.h"
#include "bench/workloads/global/coalescing.h"

PROBE_STATE(struct coalescing)

static bool prepare(struct trial *trial)
{
    return coalescing_prepare(trial, state_of(trial),
                              (struct access_pattern){.width = trial_u32(trial, "width"),
                                                      .loads = 4,
                                                      .pitch = 1,
                                                      .offset = trial_u32(trial, "offset")});
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return coalescing_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return coalescing_verify(trial, state_of(trial));
}

const struct probe global_offset_probe = {
    .name = "global.offset",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4170,
    .summary = "Coalescing by misalignment",
    .method = "Thread i reads element i plus an offset of an aligned buffer in DRAM, so that a "
              "warp's request straddles sectors and lines.",
    .reading =
        "A dip is what misalignment costs. There is little or none where neighbouring warps use "
        "the rest of each sector.",
    .parameters = {{"offset", "elements", "elements past an aligned address",
                    .values = "0..8,12,16,24,31,32", .quick = "0,1", .thorough = "0..64",
                    .cpu = "0,1", .max = 1 << 20},
                   WIDTH_PARAMETER(.values = "4", .min = 1)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.misaligned_slowdown", "Misaligned by one float, slowdown",
                  "A read that starts one float off alignment takes {} as long as an aligned one.",
                  TOLERANCE_LOOSE, "offset=0 width=4", "offset=1 width=4", .better = BETTER_LOWER}},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
