#include "bench/probes/probes.h"
#include "bench/workloads/global/resident_loop.h"

PROBE_STATE(struct resident_loop)

static bool prepare(struct trial *trial)
{
    struct resident_loop *loop = state_of(trial);
    enum level level = trial_u32(trial, "level");
    *loop = resident_loop_for(trial, level);
    loop->ring_walk.access = trial_u32(trial, "operator");

    return resident_loop_prepare(trial, loop, level_footprint(trial, level));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return resident_loop_sample(trial, state_of(trial), sample);
}

const struct probe global_operators_probe = {
    .name = "global.operators",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4200,
    .summary = "Cache operators",
    .method = "Every SM reads a buffer that fits one level, with 16-byte loads that carry one of "
              "PTX's cache operators.",
    .reading = "An operator whose L1 bar falls far short of the others' keeps nothing in L1. It "
               "can still pass the bandwidth of L2, where the chip merges loads of one line from "
               "neighbouring SMs.",
    .figure = FIGURE_BARS,
    .parameters = {{"operator", .help = "the loads' cache operator",
                    .title = "Cache operator in PTX",
                    .choices = CHOICES("ca", "cg", "cs", "lu", "cv", "nc", "no_allocate"),
                    .quick = "ca,cg"},
                   LEVEL_PARAMETER(.values = "l1,dram", .quick = "l1")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"l1.bypass_slowdown", "Bypassing L1, slowdown",
                  "Reading a small table takes {} as long with loads that bypass L1 (.cg) as with "
                  "plain loads.",
                  TOLERANCE_NOT_JUDGED, "operator=ca level=l1", "operator=cg level=l1",
                  .better = BETTER_LOWER}},
    .capabilities = CAPABILITY_CACHE_OPERATORS,
    .sampling = {.sample_seconds = 200e-6, .precision = 0.01, .point_seconds = 5e-3},
    .prepare = prepare,
    .sample = sample,
};
