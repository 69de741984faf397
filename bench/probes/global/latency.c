#include "bench/probes/probes.h"
#include "bench/workloads/common/geometry_findings.h"
#include "bench/workloads/global/pointer_chase.h"
#include "bench/workloads/global/sweeps.h"
#include "reports/analysis/cpu_hierarchy.h"
#include "reports/base/units.h"
#include "reports/result/known_levels.h"

PROBE_STATE(struct pointer_chase)

enum { L1, L2, L3, L4 };

static bool prepare(struct trial *trial)
{
    uint64_t bytes = trial_value(trial, "size");
    if (!trial_is_set(trial, "size") && bytes >= latency_sweep_end_bytes(trial->device))
        return trial_clip(trial);
    /* The chase always runs on the same SM, and so on the same side of a split L2. */
    return pointer_chase_prepare_warm(trial, state_of(trial), CHASE_CACHED, 0, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return pointer_chase_sample(trial, state_of(trial), sample);
}

/* Other threads and virtual machines take part of a CPU's caches, and a step then shows only the
 * part that they left. So a size far from the reported one is not given as the cache's capacity. */
static void withhold_if_contradicted(const struct analysis *analysis, struct hierarchy *hierarchy,
                                     size_t cache, const char *fact)
{
    double found = hierarchy->caches[cache].capacity.estimate.value;
    double reported = analysis_fact(analysis, fact);
    if (!(fabs(log(found / reported)) > log(CPU_HIERARCHY_ACCURACY)))
        return;
    hierarchy->caches[cache].capacity = inference_none(pool_printf(
        analysis->pool,
        "the curve steps up at %s, but the system reports %s: other work may share the cache",
        units_format(found, "B").text, units_format(reported, "B").text));
    hierarchy->plateaus[cache].end_x = NAN;
}

static struct hierarchy hierarchy_of(const struct analysis *analysis, const char *at)
{
    bool is_presets_sweep = !json_object_get(analysis->curves->settings, "size");
    struct curve curve = analysis_curve(analysis, at);
    if (!analysis_is_of_cpu(analysis))
        return hierarchy_find(curve, is_presets_sweep, analysis->pool);
    struct hierarchy hierarchy = cpu_hierarchy_find(curve, is_presets_sweep, analysis->pool);
    withhold_if_contradicted(analysis, &hierarchy, L1, "l1_bytes");
    withhold_if_contradicted(analysis, &hierarchy, L2, "l2_bytes");
    withhold_if_contradicted(analysis, &hierarchy, L3, "l3_bytes");
    /* Where the system lists its caches, a further plateau is DRAM's, with fewer TLB misses. */
    size_t listed = analysis_fact(analysis, "l3_bytes") > 0   ? 3
                    : analysis_fact(analysis, "l2_bytes") > 0 ? 2
                                                              : HIERARCHY_MAX_CACHES;
    for (size_t i = listed; i + 1 < hierarchy.plateau_count; i++) {
        struct inference none = inference_none("the system reports no such cache");
        hierarchy.caches[i] = (struct cache){none, none};
        hierarchy.plateaus[i].middle_x = hierarchy.plateaus[i].end_x = NAN;
    }
    return hierarchy;
}

#define DERIVE_FROM_HIERARCHY(name, member)                                           \
    static struct finding_value name(const struct analysis *analysis, const char *at) \
    {                                                                                 \
        return finding_value_inferred(hierarchy_of(analysis, at).member);             \
    }

DERIVE_FROM_HIERARCHY(l2_near_capacity, l2_near_capacity)
DERIVE_FROM_HIERARCHY(l3_latency, caches[L3].latency)
DERIVE_FROM_HIERARCHY(l4_capacity, caches[L4].capacity)
DERIVE_FROM_HIERARCHY(l4_latency, caches[L4].latency)

static struct finding_value capacity_of(const struct analysis *analysis, const char *at,
                                        size_t cache)
{
    struct finding_value capacity =
        finding_value_inferred(hierarchy_of(analysis, at).caches[cache].capacity);
    capacity.reported =
        analysis_fact(analysis, pool_printf(analysis->pool, "l%zu_bytes", cache + 1));
    return capacity;
}

static struct finding_value l1_capacity(const struct analysis *analysis, const char *at)
{
    return capacity_of(analysis, at, L1);
}

static struct finding_value l3_capacity(const struct analysis *analysis, const char *at)
{
    return capacity_of(analysis, at, L3);
}

static struct finding_value l2_capacity(const struct analysis *analysis, const char *at)
{
    struct finding_value capacity = capacity_of(analysis, at, L2);
    if (capacity.reported > 0 && !analysis_is_of_cpu(analysis) &&
        fabs(capacity.estimate.value / capacity.reported - 1) > HIERARCHY_ACCURACY)
        capacity.remark = pool_printf(analysis->pool, "contradicts the driver, which reports %s",
                                      units_format(capacity.reported, "B").text);
    if (!capacity.remark && !analysis_is_of_cpu(analysis) &&
        !hierarchy_of(analysis, at).caches[L3].latency.reason)
        capacity.remark =
            "the second cache that a load meets; the vendor may number them otherwise";
    return capacity;
}

/* The curve is one SM's, and SMs differ by a few percent. So that a level has one latency wherever
 * it is shown, its plateau is labelled with the median over all SMs. A CPU's plateaus slope. */
static double labelled_latency(const struct analysis *analysis, double plateau)
{
    double most_difference = analysis_is_of_cpu(analysis) ? 0.25 : 0.08;
    for (const struct finding_spec *spec = global_levels_probe.findings; spec->id; spec++) {
        double median = analysis_earlier(analysis, spec->id).estimate.value;
        if (fabs(median / plateau - 1) < most_difference)
            return median;
    }
    return plateau;
}

static void annotate(const struct analysis *analysis)
{
    struct hierarchy hierarchy = hierarchy_of(analysis, NULL);
    for (size_t i = 0; i < hierarchy.plateau_count; i++) {
        const struct plateau *plateau = &hierarchy.plateaus[i];
        analysis_mark(analysis, plateau->name, plateau->middle_x,
                      labelled_latency(analysis, plateau->latency));
        analysis_mark(analysis, plateau->end_name, plateau->end_x, NAN);
    }
}

#define OUTER_LATENCY_FINDING(...)                                                           \
    {                                                                                        \
        __VA_ARGS__, .tolerance = TOLERANCE_LOOSE, .unit = "cycles", .better = BETTER_LOWER, \
                     .source = SOURCE_INFERRED, .role = FINDING_LATENCY, .optional = true    \
    }

const struct probe global_latency_probe = {
    .name = "global.latency",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4030,
    .leads = true,
    .summary = "Load latency against working set",
    .method = "One thread chases pointers through a shuffled chain with one node in every 128 "
              "bytes, after its block has warmed the caches in chain order. L1 has its largest "
              "size. A preset's sweep goes on to at least eight times L2, and its steps are "
              "bisected to about 3%.",
    .reading = "Each plateau is a level of the hierarchy, and the step after it is that level's "
               "capacity. A split L2 has a second plateau, which is no level: there, hits on its "
               "far side mix with loads from DRAM. The curve is one SM's; the levels' labels give "
               "the median over all SMs.",
    .clock = PACED_BY_CHIP,
    .parameters = {SIZE_PARAMETER(.help = "the working set", .title = "Working set",
                                  .values = LATENCY_SIZES_DEFAULT, .quick = LATENCY_SIZES_QUICK,
                                  .thorough = LATENCY_SIZES_THOROUGH, .min = 256)},
    .metrics = {&metric_latency},
    .findings =
        {CAPACITY_FINDING(
             "l1.capacity", "L1 capacity",
             "An SM keeps a working set of up to {} in L1, if the kernel uses no shared memory.",
             .derive = l1_capacity, .level = IN_L1, .role = FINDING_CAPACITY, .clock = PACED_BY_SM),
         CAPACITY_FINDING("l2.near_capacity", "L2 capacity, near side",
                          "Data that every SM reads gets the near latency of L2 only up to {}.",
                          .derive = l2_near_capacity, .not_on_cpu = "a CPU's L2 has no sides",
                          .level = IN_L2_NEAR, .role = FINDING_CAPACITY),
         CAPACITY_FINDING("l2.capacity", "L2 capacity", .derive = l2_capacity, .level = IN_L2,
                          .role = FINDING_CAPACITY),
         CAPACITY_FINDING("l3.capacity", "L3 capacity", .derive = l3_capacity, .level = IN_L3,
                          .role = FINDING_CAPACITY, .optional = true),
         OUTER_LATENCY_FINDING("l3.latency", "L3 latency", .derive = l3_latency, .level = IN_L3),
         CAPACITY_FINDING("l4.capacity", "L4 capacity", .derive = l4_capacity, .level = IN_L4,
                          .role = FINDING_CAPACITY, .optional = true),
         OUTER_LATENCY_FINDING("l4.latency", "L4 latency", .derive = l4_latency, .level = IN_L4)},
    .needs = &global_levels_probe,
    .refine = BISECT_STEPS,
    .cpu = {.method = "One thread chases pointers through a shuffled chain with one node in every "
                      "128 bytes, after reading all of a chain that a cache might hold. A preset's "
                      "sweep goes on to at least four times the last cache, and its high steps are "
                      "bisected to about 15%.",
            .reading =
                "Each plateau is a level of the hierarchy, and the step after it is as much of "
                "that cache as one core could use. TLB misses and other work round the steps off."},
    .sampling = {.sample_seconds = 100e-6, .precision = 0.015, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
    .annotate = annotate,
};
