#include "reports/analysis/geometry.h"

#include "reports/base/units.h"

#include <math.h>

/* Hits and misses differ by at least this factor. */
static const double min_contrast = 1.25;
/* A capacity is given only if the next point, which no longer all hits, lies within this factor. */
static const double max_foot_bracket = 1.5;
/* A gap in the sweep that is wider than this factor could hold a whole plateau. */
static const double min_hidden_width = 4;

static struct inference exactly(double value, struct curve curve)
{
    return (struct inference){.estimate = estimate_exact(value, curve.count)};
}

const char *geometry_why_no_step(struct curve curve, const struct staircase *staircase,
                                 size_t index, struct pool *pool)
{
    if (staircase->count == 0)
        return "the curve has no plateau";
    /* Stairs can be numbered only if the curve begins on the first one. */
    if (staircase->stairs[0].level.value > min_contrast * curve.y[0])
        return "the sweep has too little of the first plateau";
    for (size_t i = 0; i < index && i + 1 < staircase->count; i++) {
        const struct stair *stair = &staircase->stairs[i];
        if (stair->step.has_gap && stair[1].first_x > min_hidden_width * stair->last_x)
            return "the sweep has a gap that could hide a plateau";
    }
    if (index + 1 < staircase->count)
        return NULL;
    if (curve.y[curve.count - 1] >
        min_contrast * staircase->stairs[staircase->count - 1].level.value)
        return "the sweep ends on a slope";
    return pool_printf(pool, "no step up to %s", units_format(curve.x[curve.count - 1], "B").text);
}

struct inference geometry_foot(const struct stair *stair, double max_bracket)
{
    struct estimate foot = stair->step.foot;
    return foot.high > max_bracket * foot.value ? inference_none(inference_too_coarse)
                                                : (struct inference){.estimate = foot};
}

struct inference geometry_capacity(struct curve curve, size_t index, struct pool *pool)
{
    struct staircase staircase = staircase_find(curve);
    const char *reason = geometry_why_no_step(curve, &staircase, index, pool);
    return reason ? inference_none(reason)
                  : geometry_foot(&staircase.stairs[index], max_foot_bracket);
}

struct inference geometry_level(struct curve curve, size_t index, struct pool *pool)
{
    struct staircase staircase = staircase_find(curve);
    const char *reason = geometry_why_no_step(curve, &staircase, index ? index - 1 : 0, pool);
    return reason ? inference_none(reason)
                  : (struct inference){.estimate = staircase.stairs[index].level};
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
    /* Hits are short, so timing them from outside the kernel can scatter by more than min_contrast.
     * A jump is therefore also held against the curve's whole height, on a log scale. */
    static const double most_scatter_share = 1.0 / 8;
    static const double least_step_share = 1.0 / 4;
    double height = log(curve_max(curve) / curve_min(curve));
    for (size_t i = 1; i < curve.count; i++) {
        double jump = fabs(log(curve.y[i] / curve.y[0]));
        if (jump < fmax(log(min_contrast), most_scatter_share * height))
            continue;
        if (jump < least_step_share * height)
            return inference_none("a small step comes before the large one");
        return curve.x[i] == 2 * curve.x[i - 1] ? exactly(curve.x[i], curve)
                                                : inference_none("the spans do not double");
    }
    return inference_none("the latency is the same for every span");
}
