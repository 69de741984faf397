#include "bench/workloads/pointer_chase.h"
#include "reports/analysis/geometry.h"

static bool prepare(struct trial *trial)
{
    /* Always the same SM, and so the same side of a split L2. */
    return pointer_chase_prepare_warm(trial, CHASE_CACHED, 0, trial_value(trial, "size"));
}

static struct hierarchy hierarchy_of(const struct analysis *analysis, const char *at)
{
    return geometry_hierarchy(analysis_curve(analysis, at), analysis->pool);
}

static struct finding_value l1_capacity(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(hierarchy_of(analysis, at).l1_capacity);
}

static struct finding_value near_capacity(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(hierarchy_of(analysis, at).near_capacity);
}

static struct finding_value l2_capacity(const struct analysis *analysis, const char *at)
{
    struct finding_value reading = finding_value_inferred(hierarchy_of(analysis, at).l2_capacity);
    reading.reported = analysis_fact(analysis, "l2_bytes");
    return reading;
}

static struct finding_value far_latency(const struct analysis *analysis, const char *at)
{
    return finding_value_inferred(hierarchy_of(analysis, at).far_latency);
}

static void annotate(const struct analysis *analysis)
{
    struct hierarchy hierarchy = hierarchy_of(analysis, NULL);
    for (size_t i = 0; i < hierarchy.staircase.count; i++) {
        const struct stair *stair = &hierarchy.staircase.stairs[i];
        if (!hierarchy.names[i])
            continue;
        analysis_mark(analysis, hierarchy.names[i], sqrt(stair->first_x * stair->last_x),
                      stair->level.value);
        analysis_mark(analysis, hierarchy.names[i], stair->edge.value, NAN);
    }
}

const struct probe global_latency_probe = {
    .name = "global.latency",
    .version = 1,
    .summary = "Load latency against working set",
    .method = "One thread chases pointers through a shuffled chain with one node in every 128 "
              "bytes, after its block has warmed the caches in chain order. L1 has its largest "
              "size. Steps are bisected to about 3%.",
    .reading = "Each plateau is a level of the hierarchy, and each edge its capacity. A second L2 "
               "plateau is the far partition, not a third cache.",
    .parameters = {SIZE_PARAMETER(.help = "the working set", .title = "Working set",
                                  .values = "1K..512M:2,1G", .quick = "1K,4K,16K..128M,512M",
                                  .thorough = "1K..4G:8", .min = 256)},
    .metrics = {&metric_latency},
    .findings =
        {{"l1.capacity", "L1 capacity",
          "An SM keeps a working set of up to {} in L1, if the kernel uses no shared memory.",
          TOLERANCE_LOOSE, .derive = l1_capacity, .unit = "B", .source = SOURCE_INFERRED},
         {"l2.near_capacity", "L2 capacity, near partition",
          "Data that every SM reads gets the near latency of L2 only up to {}.", TOLERANCE_LOOSE,
          .derive = near_capacity, .unit = "B", .source = SOURCE_INFERRED},
         {"l2.capacity", "L2 capacity", .tolerance = TOLERANCE_LOOSE, .derive = l2_capacity,
          .unit = "B", .source = SOURCE_INFERRED},
         {"l2.far_latency", "L2 latency, far partition", .tolerance = TOLERANCE_LOOSE,
          .derive = far_latency, .unit = "cycles", .better = BETTER_LOWER,
          .source = SOURCE_INFERRED}},
    .refine = true,
    .sampling = {.sample_seconds = 100e-6, .precision = 0.015, .point_seconds = 4e-3},
    .state_bytes = sizeof(struct pointer_chase),
    .prepare = prepare,
    .sample = pointer_chase_sample,
    .annotate = annotate,
};
