#include "bench/probes/probes.h"
#include "bench/workloads/chip/sm_groups.h"
#include "bench/workloads/global/resident_loop.h"

PROBE_STATE(struct resident_loop)

/* 0 if the groups are not known. */
static uint32_t largest_group(struct trial *trial, uint32_t *ids)
{
    const struct sm_groups *groups = sm_groups_of(trial);
    return groups ? sm_groups_largest(groups, trial->device, ids) : 0;
}

static bool prepare(struct trial *trial)
{
    uint32_t ids[MAX_SMS];
    uint32_t members = largest_group(trial, ids);
    if (members == 0)
        return trial_skip(trial, "it needs thread block clusters of three blocks or more");
    uint32_t count = (members * trial_u32(trial, "share") + 99) / 100;
    trial_note(trial, "sms", count);
    return resident_loop_prepare_on_sms(trial, state_of(trial), LEVEL_L2, ids, count);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return resident_loop_sample(trial, state_of(trial), sample);
}

const struct probe global_sm_group_probe = {
    .name = "global.sm_group",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4135,
    .summary = "Bandwidth of one group of SMs",
    .method = "SMs of the largest group (GPC) read from L2, as in global.sm_scaling, while all "
              "other SMs stay idle.",
    .reading = "The curve is flat where the group's port to L2 is the bound, and not its SMs.",
    .parameters = {{"share", "%", "share of the group's SMs at work",
                    .title = "SMs of the group at work", .values = "5,10,25,50,75,100",
                    .quick = "100", .thorough = "5..100:5", .min = 1, .max = 100}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"sm.group_bandwidth", "L2 read bandwidth of one group of SMs",
                  "The SMs of one group read at most {} between them. A cluster lies within one "
                  "group, and so may a small grid.",
                  TOLERANCE_LOOSE, .at = "share=100"}},
    .capabilities = CAPABILITY_SM_IDS | CAPABILITY_CLUSTERS,
    .sampling = {.sample_seconds = 150e-6, .precision = 0.01, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
};
