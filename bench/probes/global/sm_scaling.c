#include "bench/workloads/resident_loop.h"

PROBE_STATE(struct resident_loop)

static uint64_t adjust(struct trial *trial, uint64_t sms)
{
    return smaller(sms, trial->device->sm_count);
}

static bool prepare(struct trial *trial)
{
    struct resident_loop *loop = state_of(trial);
    enum level level = trial_u32(trial, "level");
    /* With ordinary loads, an SM's share of a buffer in L2 could stay in its L1. */
    if (level == LEVEL_L2 && !trial_needs(trial, CAPABILITY_CACHE_OPERATORS))
        return false;
    size_t bytes = level_footprint(trial, level);
    *loop = resident_loop_for(trial, level);
    loop->blocks = trial_u32(trial, "sms");
    loop->own_chunks = true;
    if (loop->blocks > trial->device->sm_count)
        return trial_clip(trial);
    /* As many loads in flight as leave every warp a chunk of its own. */
    size_t warps = (size_t)loop->blocks * loop->threads / trial->device->warp_lanes;
    uint32_t *vectors = &loop->ring_walk.vectors;
    for (*vectors = 8; *vectors > 1 && warps * resident_loop_chunk_bytes(trial, loop) > bytes;)
        *vectors /= 2;
    trial_note(trial, "loads", *vectors);
    return resident_loop_prepare(trial, loop, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    bool sampled = resident_loop_sample(trial, state_of(trial), sample);
    trial_note(trial, "sms_used", sample->sms);
    return sampled;
}

static struct finding_value sms_to_saturate(const struct analysis *analysis, const char *at)
{
    struct finding_value peak = analysis_earlier(analysis, "dram.read_bandwidth");
    if (peak.reason)
        return peak;
    struct inference sms = curve_reaches(analysis_curve(analysis, at), 0.9 * peak.estimate.value);
    sms.estimate.value = ceil(sms.estimate.value);
    return finding_value_inferred(sms);
}

const struct probe global_sm_scaling_probe = {
    .name = "global.sm_scaling",
    .version = 3,
    .oldest_usable_version = 3,
    .section = SECTION_GLOBAL,
    .order = 4130,
    .summary = "Bandwidth against the number of SMs",
    .method = "One full block on each of some SMs reads past L1, with up to eight 16-byte loads in "
              "flight in each thread. The blocks share the buffer out between them.",
    .reading = "The slope is what one SM can pull. Where a curve bends, the level itself becomes "
               "the bound.",
    .parameters = {{"sms", "SMs", "SMs at work", .title = "SMs at work",
                    .values = "1,2,4..32:4,40..512:8", .quick = "1,2,4..32:4,40,48,64..512:32",
                    .thorough = "1..512", .min = 1, .max = MAX_SMS},
                   LEVEL_PARAMETER(.values = "l2,dram", .quick = "dram")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"sm.read_bandwidth", "DRAM read bandwidth of one SM",
                  "A single SM reads DRAM at {}.", TOLERANCE_LOOSE, .at = "sms=1 level=dram"},
                 {"dram.saturating_sms", "SMs that reach 90% of DRAM's peak",
                  "Reaching 90% of the DRAM read bandwidth takes {}.", TOLERANCE_NOT_JUDGED,
                  "level=dram", .derive = sms_to_saturate, .unit = "SMs", .better = BETTER_LOWER,
                  .source = SOURCE_INFERRED, .bracket = true}},
    .needs = &global_dram_probe,
    .sampling = {.sample_seconds = 150e-6, .precision = 0.01, .point_seconds = 4e-3},
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
};
