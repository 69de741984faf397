#include "reports/analysis/hierarchy.h"

#include "reports/analysis/geometry.h"

#include <math.h>
#include <string.h>

/* No L1 is smaller, so a sweep that starts above this may have missed it. */
static const double max_first_bytes = 8192;
/* The far side of a split L2 holds about as much again as the near one. A plateau that reaches
 * further than this many times the near side's edge is another level. */
static const double max_split_reach = 3;
/* The second plateau of a split L2 has misses in it, so it lies at least this share of the way from
 * the first plateau to the third. */
static const double min_split_height = 0.25;
/* A cache with a soft step may fill where the step begins, or more than half way up. Its size lies
 * within this factor of the edge. */
static const double soft_uncertainty = 2;

static const char *const cache_names[HIERARCHY_MAX_CACHES] = {"L1", "L2", "L3", "L4"};

static const char *const may_be_split =
    "the curve rises again soon after L2's first step, which may be the far side of a split L2";

/* Address translation can add a gentle step to any level past L1, which is still one level. Gives
 * the smallest working set at which such a step begins after L2's own. */
static double drop_gentle_steps(struct staircase *staircase)
{
    struct stair *stairs = staircase->stairs;
    double first_x = INFINITY;
    for (size_t i = 1; i + 1 < staircase->count;) {
        if (stairs[i].step.is_steep || stairs[i].step.has_gap) {
            i++;
            continue;
        }
        if (i > 1)
            first_x = fmin(first_x, stairs[i].last_x);
        stairs[i].step = stairs[i + 1].step;
        stairs[i].last_x = stairs[i + 1].last_x;
        staircase->count--;
        memmove(stairs + i + 1, stairs + i + 2, (staircase->count - i - 1) * sizeof *stairs);
    }
    return first_x;
}

static struct inference edge_of(const struct stair *stair)
{
    if (stair->step.has_gap)
        return inference_none(inference_too_coarse);
    struct inference edge = {.estimate = stair->step.edge};
    if (stair->step.is_soft) {
        edge.estimate.low = fmin(edge.estimate.low, edge.estimate.value / soft_uncertainty);
        edge.estimate.high = fmax(edge.estimate.high, edge.estimate.value * soft_uncertainty);
        edge.remark = "the latency rises so gradually that the size may be half or twice this";
    }
    return edge;
}

/* Whether the stair after L2's first is the far side of a split L2, or why that cannot be told. */
struct split {
    bool is_split;
    const char *doubt;
};

static struct split find_split(const struct staircase *staircase, double gentle_step_x)
{
    const struct stair *near = &staircase->stairs[1];
    const struct stair *next = near + 1;
    if (near->step.has_gap)
        return (struct split){.doubt = inference_too_coarse};
    double max_x = max_split_reach * near->step.edge.value;
    bool is_last = staircase->count == 3;
    if ((is_last ? next->last_x : next->step.edge.value) > max_x)
        return (struct split){.doubt = near->step.has_shelf || gentle_step_x <= max_x ? may_be_split
                                                                                      : NULL};
    if (is_last)
        return (struct split){
            .doubt = "the sweep ends too soon to tell the far side of a split L2 from DRAM"};
    double height =
        (next->level.value - near->level.value) / (next[1].level.value - near->level.value);
    if (height < min_split_height)
        return (struct split){.doubt =
                                  "the plateau after L2's first fits neither its far side nor L3"};
    return (struct split){.is_split = true};
}

static void add_plateau(struct hierarchy *hierarchy, const struct stair *stair, const char *name,
                        const char *end_name, struct inference end)
{
    hierarchy->plateaus[hierarchy->plateau_count++] =
        (struct plateau){name, sqrt(stair->first_x * stair->last_x), stair->level.value, end_name,
                         end.estimate.value};
}

static void add_cache(struct hierarchy *hierarchy, size_t cache, const struct stair *stair,
                      struct inference capacity)
{
    hierarchy->caches[cache] = (struct cache){capacity, {.estimate = stair->level}};
    add_plateau(hierarchy, stair, cache_names[cache], cache_names[cache], capacity);
}

static void add_split_l2(struct hierarchy *hierarchy, const struct stair *near)
{
    hierarchy->l2_near_capacity = edge_of(near);
    hierarchy->caches[1] = (struct cache){edge_of(near + 1), {.estimate = near->level}};
    add_plateau(hierarchy, near, "L2 near", "L2 near", hierarchy->l2_near_capacity);
    add_plateau(hierarchy, near + 1, "L2 far + DRAM", "L2", hierarchy->caches[1].capacity);
}

static void leave_unknown(struct hierarchy *hierarchy, size_t first_cache, const char *reason)
{
    for (size_t i = first_cache; i < HIERARCHY_MAX_CACHES; i++)
        hierarchy->caches[i] = (struct cache){inference_none(reason), inference_none(reason)};
    if (first_cache <= 1)
        hierarchy->l2_near_capacity = inference_none(reason);
}

/* Adds L2 and what follows it, from a staircase of at least three stairs. */
static void add_outer_levels(struct hierarchy *hierarchy, const struct staircase *staircase,
                             bool split_l2, bool passes_all_caches, struct pool *pool)
{
    const struct stair *stair = &staircase->stairs[1];
    const struct stair *last = &staircase->stairs[staircase->count - 1];
    if (split_l2) {
        add_split_l2(hierarchy, stair);
    } else {
        hierarchy->l2_near_capacity = inference_none("L2 has a single plateau");
        add_cache(hierarchy, 1, stair, edge_of(stair));
    }
    size_t caches = 2;
    for (stair += split_l2 ? 2 : 1; stair < last && caches < HIERARCHY_MAX_CACHES; stair++)
        add_cache(hierarchy, caches++, stair, edge_of(stair));
    const char *outermost = cache_names[caches - 1];
    const char *reason = pool_printf(pool, "the curve shows no cache beyond %s", outermost);
    leave_unknown(hierarchy, caches, reason);
    add_plateau(hierarchy, last,
                passes_all_caches ? "DRAM" : pool_printf(pool, "beyond %s", outermost), NULL,
                inference_none(reason));
}

struct hierarchy hierarchy_find(struct curve curve, bool passes_all_caches, struct pool *pool)
{
    struct hierarchy hierarchy = {0};
    struct staircase staircase = staircase_find(curve);
    const char *reason = curve.count && curve.x[0] > max_first_bytes
                             ? "the sweep starts too high to tell which plateau is L1"
                             : geometry_why_no_step(curve, &staircase, 0, pool);
    if (reason) {
        leave_unknown(&hierarchy, 0, reason);
        return hierarchy;
    }
    add_cache(&hierarchy, 0, staircase.stairs,
              geometry_foot(staircase.stairs, STAIRCASE_GAP_WIDTH));

    double gentle_step_x = drop_gentle_steps(&staircase);
    struct split split = {.doubt = geometry_why_no_step(curve, &staircase, 1, pool)};
    if (!split.doubt)
        split = find_split(&staircase, gentle_step_x);
    if (split.doubt) {
        leave_unknown(&hierarchy, 1, split.doubt);
        if (!staircase.stairs[0].step.has_gap)
            add_plateau(&hierarchy, &staircase.stairs[1], "L2", NULL, inference_none(split.doubt));
    } else {
        add_outer_levels(&hierarchy, &staircase, split.is_split, passes_all_caches, pool);
    }
    return hierarchy;
}
