#include "harness/measure/bisect.h"

#include "reports/analysis/staircase.h"

/* Bounds the time that a curve of pure noise can take. */
enum { MAX_ADDED_POINTS = 64 };

/* Neighbours whose ln y differ by more than this have a step between them. */
static const double step_height = 0.06;
/* Next to the foot of a step, where a capacity is read, this much is enough. */
static const double foot_height = 0.01;
/* A step is placed well enough between neighbours whose x differ by no more than this factor. */
static const double resolution = 1.035;
static const double rough_step_height = 0.3;
static const double rough_resolution = 1.15;

static struct staircase staircase_of(const struct series *series)
{
    struct pool pool = {0};
    struct staircase staircase = staircase_find(curve_of_series(series, &pool));
    pool_free(&pool);
    return staircase;
}

static bool is_foot(const struct staircase *staircase, double x)
{
    for (size_t i = 0; i + 1 < staircase->count; i++)
        if (staircase->stairs[i].step.foot.value == x)
            return true;
    return false;
}

/* Where to measure between two neighbours, or 0 if there is no need. */
static uint64_t point_between(const struct point *left, const struct point *right, uint64_t grain,
                              enum bisection bisection, const struct staircase *staircase)
{
    double rise = log(right->y.value / left->y.value);
    bool step =
        fabs(rise) > (bisection == BISECT_FEET ? rough_step_height : step_height) ||
        (rise > foot_height && (is_foot(staircase, left->x) || is_foot(staircase, right->x)));
    uint64_t middle = (uint64_t)((left->x + right->x) / 2) / grain * grain;
    bool wanted = bisection == BISECT_ROUGHLY
                      ? rise > rough_step_height && right->x > rough_resolution * left->x
                      : step && right->x > resolution * left->x;
    return wanted && (double)middle > left->x ? middle : 0;
}

void sweep_bisect(const struct series *series, uint64_t grain, enum bisection bisection,
                  bool (*measure)(void *context, uint64_t x), void *context)
{
    /* Whole passes, so that every step gets its share of the points. */
    for (size_t added = 0, before = SIZE_MAX; added != before;) {
        before = added;
        struct staircase staircase = staircase_of(series);
        for (size_t i = series->point_count; i-- > 1;) {
            uint64_t x = point_between(&series->points[i - 1], &series->points[i], grain, bisection,
                                       &staircase);
            if (x && (added++ == MAX_ADDED_POINTS || !measure(context, x)))
                return;
        }
    }
}
