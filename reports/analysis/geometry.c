#include "reports/analysis/geometry.h"

#include "reports/base/units.h"

#include <math.h>

/* Hits and misses differ by at least this factor. */
static const double min_contrast = 1.25;
/* A far partition holds about as much again as the near one. A plateau that reaches further than
 * this many times the near one's edge is another level. */
static const double max_far_reach = 3;
/* No L1 is smaller, so a sweep that starts above this may have missed it. */
static const double max_first_bytes = 8192;

static struct inference exactly(double value, struct curve curve)
{
    return (struct inference){.estimate = estimate_exact(value, curve.count)};
}

static struct inference no_step(struct curve curve, struct pool *pool)
{
    if (curve.count == 0)
        return inference_none("the curve has no points");
    return inference_none(
        pool_printf(pool, "no step up to %s", units_format(curve.x[curve.count - 1], "B").text));
}

/* Which stair is which is known only if the curve begins on the first. */
static const char *why_not_from_the_start(struct curve curve, const struct staircase *staircase)
{
    if (staircase->count == 0)
        return "the curve has no plateau";
    if (staircase->stairs[0].level.value > min_contrast * curve.y[0])
        return "the sweep has too little of the first plateau";
    return NULL;
}

static struct inference edge_of(struct curve curve, const struct staircase *staircase, size_t index,
                                struct pool *pool)
{
    if (index + 1 < staircase->count)
        return (struct inference){.estimate = staircase->stairs[index].edge};
    if (staircase->count && curve.y[curve.count - 1] >
                                min_contrast * staircase->stairs[staircase->count - 1].level.value)
        return inference_none("the sweep ends on a slope");
    return no_step(curve, pool);
}

struct inference geometry_capacity(struct curve curve, size_t index, struct pool *pool)
{
    struct staircase staircase = staircase_find(curve);
    const char *reason = why_not_from_the_start(curve, &staircase);
    return reason ? inference_none(reason) : edge_of(curve, &staircase, index, pool);
}

struct inference geometry_level(struct curve curve, size_t index, struct pool *pool)
{
    struct staircase staircase = staircase_find(curve);
    const char *reason = why_not_from_the_start(curve, &staircase);
    if (reason || index >= staircase.count)
        return reason ? inference_none(reason) : no_step(curve, pool);
    return (struct inference){.estimate = staircase.stairs[index].level};
}

static void set_l2(struct hierarchy *hierarchy, struct inference all)
{
    hierarchy->near_capacity = hierarchy->l2_capacity = hierarchy->far_latency = all;
}

struct hierarchy geometry_hierarchy(struct curve curve, struct pool *pool)
{
    struct hierarchy hierarchy = {.staircase = staircase_find(curve)};
    const struct stair *stairs = hierarchy.staircase.stairs;
    size_t count = hierarchy.staircase.count;
    const char *reason = why_not_from_the_start(curve, &hierarchy.staircase);
    if (!reason && curve.x[0] > max_first_bytes)
        reason = "the sweep starts too high to tell which plateau is L1";
    hierarchy.l1_capacity =
        reason ? inference_none(reason) : edge_of(curve, &hierarchy.staircase, 0, pool);
    set_l2(&hierarchy,
           reason ? inference_none(reason) : edge_of(curve, &hierarchy.staircase, 1, pool));
    if (reason || count < 2)
        return hierarchy;
    hierarchy.names[0] = "L1";
    hierarchy.names[1] = "L2";
    if (count < 3)
        return hierarchy;

    double reach =
        (count > 3 ? stairs[2].edge.value : curve.x[curve.count - 1]) / stairs[1].edge.value;
    if (reach > max_far_reach) {
        hierarchy.near_capacity = hierarchy.far_latency = inference_none("L2 has a single plateau");
        hierarchy.names[count - 1] = count == 3 ? "DRAM" : NULL;
    } else if (count == 3) {
        set_l2(&hierarchy,
               inference_none("the sweep ends too soon to tell a far partition from DRAM"));
    } else {
        hierarchy.l2_capacity.estimate = stairs[2].edge;
        hierarchy.far_latency.estimate = stairs[2].level;
        hierarchy.names[1] = "L2 near";
        hierarchy.names[2] = "L2 far";
        hierarchy.names[3] = count == 4 ? "DRAM" : NULL;
    }
    return hierarchy;
}

struct inference geometry_line(struct curve curve)
{
    if (curve.count < 2 || curve_max(curve) < min_contrast * curve.y[curve.count - 1])
        return inference_none("no stride turns misses into hits");
    double hit = curve.y[curve.count - 1];
    size_t last_miss = curve.count - 1;
    while (curve.y[last_miss] < (hit + curve_max(curve)) / 2)
        last_miss--;
    if (curve.x[last_miss + 1] != 2 * curve.x[last_miss])
        return inference_none("the strides do not double");
    return exactly(curve.x[last_miss], curve);
}

struct inference geometry_fetch(struct curve curve)
{
    if (curve.count < 3 || curve_max(curve) < min_contrast * curve.y[0])
        return inference_none("no stride turns hits into misses");
    /* At half the line size, half the hops miss. */
    size_t full = 0;
    while (curve.y[full] < curve.y[0] + 0.75 * (curve_max(curve) - curve.y[0]))
        full++;
    if (full + 1 == curve.count)
        return inference_none("the latency still rises at the largest stride");
    return curve.x[full] == 2 * curve.x[full - 1] ? exactly(curve.x[full], curve)
                                                  : inference_none("the strides do not double");
}

struct inference geometry_sector(struct curve curve)
{
    for (size_t i = 1; i < curve.count; i++) {
        if (fabs(log(curve.y[i] / curve.y[0])) < log(min_contrast))
            continue;
        return curve.x[i] == 2 * curve.x[i - 1] ? exactly(curve.x[i], curve)
                                                : inference_none("the spans do not double");
    }
    return inference_none("the latency is the same for every span");
}
