#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"
#include "bench/workloads/global/sweeps.h"
#include "reports/analysis/tlb_steps.h"

PROBE_STATE(struct pointer_chase)

/* L2's latency differs from line to line, so more lines give a steadier point. The upper bound fits
 * the presets' first span, and the lower one fits any L2. */
enum { MIN_LINES = 4096, MAX_LINES = 16384 };

static uint64_t adjust(struct trial *trial, uint64_t span)
{
    /* The widest span is rounded, so that runs on one card share their last point. */
    uint64_t free_bytes = trial_device_free(trial);
    uint64_t widest = round_down(free_bytes, power_of_two_from(free_bytes / 128));
    /* With almost no free memory, the points are kept, so that each is skipped with that reason. */
    return span < widest || widest < MAX_LINES * CHASE_STRIDE_BYTES ? span : widest;
}

static bool prepare(struct trial *trial)
{
    uint64_t span = trial_value(trial, "span");
    /* Ordinary loads pass L1 too, since it holds far fewer lines than these. */
    if (trial->device->l2_bytes < 2 * MIN_LINES * CHASE_STRIDE_BYTES)
        return trial_skip(trial, "L2 is too small to hold the %d lines that it needs", MIN_LINES);
    /* The lines take at most an eighth of L2, so that only their pages change with the span. */
    uint64_t room_bytes = smaller(trial->device->l2_bytes / 8, span);
    uint64_t lines = MAX_LINES;
    while (lines > MIN_LINES && lines * CHASE_STRIDE_BYTES > room_bytes)
        lines /= 2;
    uint64_t stride_bytes = round_down(span / lines, CHASE_STRIDE_BYTES);
    struct chain chain = chain_over(trial, lines * stride_bytes, stride_bytes);
    chain.jitter_bytes = CHASE_STRIDE_BYTES;
    if (!pointer_chase_build(trial, state_of(trial), CHASE_PAST_L1, 0, chain, MEMORY_DEVICE))
        return false;
    pointer_chase_keep_warm(trial, state_of(trial));
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

static struct tlb_step step_of(const struct analysis *analysis, const char *at, size_t level)
{
    return tlb_steps_find(analysis_curve(analysis, at), analysis->pool).levels[level];
}

static struct finding_value reach(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(step_of(analysis, at, 0).reach);
}

static struct finding_value miss_latency(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(step_of(analysis, at, 0).miss_latency);
}

static struct finding_value next_reach(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(step_of(analysis, at, 1).reach);
}

static struct finding_value next_miss_latency(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(step_of(analysis, at, 1).miss_latency);
}

/* The first step is a few percent high, so a wander of the SM clock can hide it. */
static bool is_disturbed(const struct analysis *analysis)
{
    return step_of(analysis, NULL, 0).noisy;
}

/* Labels the latency of a hit, and the one that the curve climbs towards past the first reach. */
static void mark_hit_and_miss(const struct analysis *analysis)
{
    struct curve curve = analysis_curve(analysis, NULL);
    double reach_bytes = reach(analysis, NULL).estimate.value;
    size_t within = 0;
    while (within < curve.count && curve.x[within] <= reach_bytes)
        within++;
    if (!within)
        return;
    double hit = curve_median(curve_slice(curve, 0, within)).value;
    double miss = hit + miss_latency(analysis, NULL).estimate.value;
    analysis_mark(analysis, "hit", curve.x[within / 2], hit);
    if (!isnan(miss))
        analysis_mark(analysis, "miss",
                      fmin(fmin(8 * reach_bytes, curve.x[curve.count - 1]),
                           next_reach(analysis, NULL).estimate.value),
                      miss);
}

static void annotate(const struct analysis *analysis)
{
    mark_hit_and_miss(analysis);
    analysis_mark(analysis, "TLB reach", reach(analysis, NULL).estimate.value, NAN);
    analysis_mark(analysis, "next TLB", next_reach(analysis, NULL).estimate.value, NAN);
}

/* A TLB's step is so low that noise can hide it, and a gate would then call the reach missing. */
#define REACH_FINDING(...)                                                                      \
    {                                                                                           \
        __VA_ARGS__, .tolerance = TOLERANCE_NOT_JUDGED, .unit = "B", .source = SOURCE_INFERRED, \
                     .bracket = true                                                            \
    }

/* A miss's cost is a small difference of two latencies, and too unsteady for a gate. */
#define MISS_FINDING(...)                                                                         \
    {                                                                                             \
        __VA_ARGS__, .tolerance = TOLERANCE_NOT_JUDGED, .unit = "cycles", .better = BETTER_LOWER, \
                     .source = SOURCE_INFERRED, .bracket = true                                   \
    }

const struct probe global_tlb_probe = {
    .name = "global.tlb",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4110,
    .summary = "TLB reach, and the cost of a miss",
    .method =
        "One thread chases, past L1, through up to 16384 lines that L2 holds. They are spread "
        "at random over a growing span of addresses, which in the thorough preset ends at "
        "all the free memory.",
    .reading = "The lines stay the same in number, so a rise can only be address translation. Past "
               "a TLB's reach, the share of loads that miss it is 1 - reach / span, so the curve "
               "climbs towards the cost of a miss.",
    .clock = PACED_BY_CHIP,
    .y_axis = Y_AXIS_TIGHT,
    .parameters = {BYTES_PARAMETER("span", .help = "the range of addresses",
                                   .title = "Address span", .values = TLB_SPANS_DEFAULT,
                                   .quick = TLB_SPANS_QUICK, .thorough = TLB_SPANS_THOROUGH,
                                   .min = MIN_LINES * CHASE_STRIDE_BYTES)},
    .metrics = {&metric_latency},
    .findings =
        {REACH_FINDING("tlb.reach", "TLB reach",
                       "Random accesses over more than {} begin to miss the TLB.", .derive = reach),
         MISS_FINDING("tlb.miss_latency", "TLB miss, added latency", .derive = miss_latency),
         REACH_FINDING("tlb.next_reach", "TLB reach, next level",
                       "Random accesses over more than {} begin to miss the next level of TLB too.",
                       .derive = next_reach, .optional = true),
         MISS_FINDING("tlb.next_miss_latency", "TLB miss, added latency, next level",
                      .derive = next_miss_latency, .optional = true)},
    /* Each sample goes on along the chain, so long samples time most of the lines. */
    .sampling = {.sample_seconds = 200e-6, .precision = 0.005, .point_seconds = 4e-3},
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .is_disturbed = is_disturbed,
    .annotate = annotate,
};
