#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/cache_traffic.h"
#include "reports/analysis/hierarchy.h"
#include "reports/base/text.h"
#include "reports/result/known_levels.h"

#include "harness/probe/selector.h"
#include <string.h>

/* The highest point of a plateau is at most this many times its lowest. */
static const double FLAT_SPREAD = 1.15;
static const double ABOVE_PLATEAU = 1.04;

struct working_sets {
    double least_bytes, most_bytes;
};

static struct curve part_of(struct curve curve, struct working_sets sets)
{
    size_t first = 0;
    while (first < curve.count && !(curve.x[first] >= sets.least_bytes))
        first++;
    size_t end = first;
    while (end < curve.count && curve.x[end] <= sets.most_bytes)
        end++;
    return curve_slice(curve, first, end);
}

static void mark_if_flat(const struct analysis *analysis, const char *at, const char *label,
                         struct working_sets sets)
{
    struct curve plateau = part_of(analysis_curve(analysis, at), sets);
    if (plateau.count && curve_max(plateau) <= FLAT_SPREAD * curve_min(plateau))
        analysis_mark_series(analysis, at, label, sqrt(plateau.x[0] * plateau.x[plateau.count - 1]),
                             curve_median(plateau).value);
}

/* Reads that are faster than L2's plateau were not served by L2 alone. If they bypassed L1, the
 * rest came from loads of one line that the chip merged on their way to L2. */
static void name_reads_above_l2(const struct analysis *analysis, const char *at,
                                struct working_sets in_l2)
{
    const struct series *series = selector_find(analysis->curves, at).series;
    struct curve curve = analysis_curve(analysis, at);
    double l2_rate = curve_median(part_of(curve, in_l2)).value;
    const struct point *fastest = NULL;
    for (size_t i = 0; series && i < series->point_count; i++) {
        const struct point *point = &series->points[i];
        if (point->x >= in_l2.least_bytes || !(point->y.value > ABOVE_PLATEAU * l2_rate))
            continue;
        /* Only a stream has this fact. It is 0 where the driver decides what its loads bypass. */
        double bypassed = fact_number(point->facts, "bypasses_l1");
        json_object_set_new(point->facts, "served_by",
                            json_string(bypassed == 1   ? "cache and merged loads"
                                        : bypassed == 0 ? "nearer cache or merged loads"
                                                        : "nearer cache"));
        if (bypassed == 1 && (!fastest || point->y.value > fastest->y.value))
            fastest = point;
    }
    if (fastest)
        analysis_mark_series(analysis, at, "merged", fastest->x, fastest->y.value);
}

/* The measured capacity or, without it, `otherwise_bytes`. */
static double capacity_or(const struct analysis *analysis, const char *id, double otherwise_bytes)
{
    double bytes = analysis_earlier(analysis, id).estimate.value;
    return isnan(bytes) ? otherwise_bytes : bytes;
}

static struct working_sets served_by_dram(const struct analysis *analysis, const char *at)
{
    const char *in_dram = pool_printf(analysis->pool, "%s served_by=dram", at);
    const struct point *first = selector_find(analysis->curves, in_dram).point;
    return (struct working_sets){first ? first->x : NAN, INFINITY};
}

/* The read whose working set was chosen for this cache, or NULL. */
static const struct point *read_of_cache(const struct analysis *analysis, unsigned cache)
{
    /* A virtual machine may get too little of the L3 that the system lists to hold the set. */
    if (cache == 3 && analysis_is_of_cpu(analysis) &&
        analysis_earlier(analysis, "l3.latency").reason)
        return NULL;
    const struct series *series = selector_find(analysis->curves, "op=read").series;
    for (size_t i = 0; series && i < series->point_count; i++)
        if (fact_number(series->points[i].facts, "cache_level") == cache)
            return &series->points[i];
    return NULL;
}

static struct finding_value bandwidth_of_cache(const struct analysis *analysis, unsigned cache)
{
    const struct point *point = read_of_cache(analysis, cache);
    return point ? finding_value_of(point->y)
                 : finding_value_unknown(
                       "it needs this cache's plateau in the curve of global.latency");
}

static struct finding_value l3_bandwidth(const struct analysis *analysis, const char *at)
{
    (void)at;
    return bandwidth_of_cache(analysis, 3);
}

static struct finding_value l4_bandwidth(const struct analysis *analysis, const char *at)
{
    (void)at;
    return bandwidth_of_cache(analysis, 4);
}

/* `reads` and `writes` select the two series. A level gets a label only where its curve is flat. */
static void mark_bandwidth_plateaus(const struct analysis *analysis, const char *reads,
                                    const char *writes)
{
    double l1_bytes = capacity_or(analysis, "l1.capacity", analysis_fact(analysis, "l1_bytes"));
    mark_if_flat(analysis, reads, "L1", (struct working_sets){l1_bytes / 64, l1_bytes / 2});
    mark_if_flat(analysis, reads, "DRAM", served_by_dram(analysis, reads));
    for (unsigned cache = 2; cache <= HIERARCHY_MAX_CACHES; cache++) {
        const struct point *point = read_of_cache(analysis, cache);
        if (point)
            analysis_mark_series(analysis, reads, pool_printf(analysis->pool, "L%u", cache),
                                 point->x, point->y.value);
    }
    /* The rest holds only for an L2 that all SMs share. */
    if (analysis_is_of_cpu(analysis) || read_of_cache(analysis, 3))
        return;
    /* Well below L2's size, loads from neighbouring SMs merge. A split L2 may hold data twice. */
    double l2_bytes = capacity_or(analysis, "l2.capacity", analysis_fact(analysis, "l2_bytes"));
    struct working_sets in_l2 = {l2_bytes / 8, l2_bytes / 2.5};
    mark_if_flat(analysis, reads, "L2", in_l2);
    name_reads_above_l2(analysis, reads, in_l2);
    mark_if_flat(analysis, writes, "L2 write", in_l2);
}

PROBE_STATE(struct cache_traffic)

/* With less than a tile for each SM, writers collide on lines, so the bandwidth is not that of any
 * level. */
static bool writes_collide(double bytes, double sm_count)
{
    return bytes < sm_count * STREAM_TILE_BYTES;
}

/* The cache whose footprint is within `factor` of this size, where there is more to tell apart than
 * L1 and one shared L2. Otherwise 0. */
static unsigned cache_near(const struct trial *trial, uint64_t bytes, double factor)
{
    for (unsigned cache = 2; cache <= HIERARCHY_MAX_CACHES && !l2_is_shared_by_all(trial);
         cache++) {
        double footprint = (double)cache_footprint(trial, cache);
        if ((double)bytes <= footprint * factor && footprint <= (double)bytes * factor)
            return cache;
    }
    return 0;
}

static uint64_t adjust(struct trial *trial, uint64_t bytes)
{
    bool writes = trial_value(trial, "op") == STREAM_WRITE;
    unsigned cache = writes ? 0 : cache_near(trial, bytes, M_SQRT2);
    if (cache)
        return cache_footprint(trial, cache);
    /* A quick sweep's other sizes are there only to be moved to a cache's footprint. */
    if (trial_is_quick(trial) && bytes != 64 * KIB && bytes != 16 * MIB && bytes != 512 * MIB)
        return 0;
    return writes && writes_collide((double)bytes, trial->device->sm_count) ? 0 : bytes;
}

static bool prepare(struct trial *trial)
{
    struct cache_traffic *traffic = state_of(trial);
    enum stream_op op = trial_u32(trial, "op");
    size_t bytes = trial_value(trial, "size");
    if (!trial_is_set(trial, "size") && on_cpu(trial) &&
        bytes > device_dram_footprint(trial->device))
        return trial_clip(trial);
    if (op == STREAM_WRITE && writes_collide((double)bytes, trial->device->sm_count))
        return trial_skip(trial,
                          "writes need %zu KiB for each of %u SMs, or the SMs collide on lines",
                          STREAM_TILE_BYTES / KIB, trial->device->sm_count);
    if (op == STREAM_READ && cache_near(trial, bytes, 1))
        trial_note(trial, "cache_level", cache_near(trial, bytes, 1));
    if (cache_traffic_is_streamed(trial, op, bytes))
        trial_note(trial, "bypasses_l1", trial_has(trial, CAPABILITY_CACHE_OPERATORS));
    return cache_traffic_prepare(trial, traffic, op, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return cache_traffic_sample(trial, state_of(trial), sample);
}

static bool verify(struct trial *trial)
{
    return cache_traffic_verify(trial, state_of(trial));
}

/* Version 1 also wrote to sets so small that the SMs collided. Files before 0.3.0 do not note which
 * reads bypassed L1: under CUDA, those of a set that outgrew an SM's storage. */
static void correct(const struct analysis *analysis)
{
    double sm_bytes = analysis_fact(analysis, "shared_bytes_per_sm");
    if (isnan(sm_bytes))
        sm_bytes = analysis_earlier(analysis, "l1.capacity").estimate.value;
    bool is_cuda =
        strcmp(text_or(fact_text(analysis->earlier->device, "backend"), "cuda"), "cuda") == 0;
    for (size_t i = 0; i < analysis->curves->series_count; i++) {
        struct series *series = &analysis->curves->series[i];
        bool writes = strcmp(text_or(fact_text(series->params, "op"), ""), "write") == 0;
        for (size_t j = 0; j < series->point_count; j++) {
            struct point *point = &series->points[j];
            if (!writes && is_cuda && point->x > sm_bytes)
                json_object_set_new(point->facts, "bypasses_l1", json_integer(1));
            if (writes && writes_collide(point->x, analysis_fact(analysis, "sm_count")))
                analysis_withdraw(point,
                                  "the SMs collided on lines, so it was no level's bandwidth");
        }
    }
}

static void annotate(const struct analysis *analysis)
{
    mark_bandwidth_plateaus(analysis, "op=read", "op=write");
}

#define OUTER_BANDWIDTH_FINDING(...)                                                          \
    {                                                                                         \
        __VA_ARGS__, .tolerance = TOLERANCE_LOOSE, .unit = "B/s", .better = BETTER_HIGHER,    \
                     .role = FINDING_READ_BANDWIDTH, .clock = PACED_BY_CHIP, .optional = true \
    }

const struct probe global_bandwidth_probe = {
    .name = "global.bandwidth",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4040,
    .leads = true,
    .summary = "Bandwidth against working set",
    .method = "While the working set fits an SM's storage, every SM reads all of it through L1. "
              "For larger sets, and for writes, each block takes one tile in launch order, past "
              "L1, so that no block runs ahead of the others. Steps are bisected.",
    .reading = "Reads step down from L1 to L2 to DRAM. Just past L1 they can still beat L2, where "
               "the chip merges loads of one line from several SMs on their way to it. Writes "
               "always go to L2, and their curve starts where each SM has a tile to itself.",
    .y_axis = Y_AXIS_LOG,
    .parameters = {SIZE_PARAMETER(.help = "the working set", .title = "Working set",
                                  .values = "1K..64K,64K..256M:2,512M,1G", .quick = "64K..512M",
                                  .thorough = "1K,2K..4G:4", .min = 512, .grain = 512),
                   CACHE_OP_PARAMETER},
    .metrics = {&metric_bandwidth},
    .findings = {OUTER_BANDWIDTH_FINDING("l3.read_bandwidth", "L3 read bandwidth",
                                         .derive = l3_bandwidth, .level = IN_L3),
                 OUTER_BANDWIDTH_FINDING("l4.read_bandwidth", "L4 read bandwidth",
                                         .derive = l4_bandwidth, .level = IN_L4)},
    .cpu = {.method = "Every core reads all of a working set that fits a cache, again and again, "
                      "whole cache lines at a time. The cores share a larger set out in tiles.",
            .reading = "Reads slow down as the working set outgrows each cache. The rates are "
                       "those of all cores together."},
    .sampling = {.sample_seconds = 250e-6, .precision = 0.01},
    .refine = BISECT_STEPS,
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .annotate = annotate,
    .correct = correct,
};
