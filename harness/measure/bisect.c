#include "harness/measure/bisect.h"

/* Bounds the time that a curve of pure noise can take. */
enum { MAX_ADDED_POINTS = 48 };

static uint64_t point_between(const struct point *left, const struct point *right, uint64_t grain)
{
    bool step = fabs(log(right->y.value / left->y.value)) > 0.06;
    uint64_t middle = (uint64_t)((left->x + right->x) / 2) / grain * grain;
    return step && right->x > 1.035 * left->x && (double)middle > left->x ? middle : 0;
}

void sweep_bisect(const struct series *series, uint64_t grain,
                  bool (*measure)(void *context, uint64_t x), void *context)
{
    /* Whole passes, so that every step gets its share of the points. */
    for (size_t added = 0, before = SIZE_MAX; added != before;) {
        before = added;
        for (size_t i = series->point_count; i-- > 1;) {
            uint64_t x = point_between(&series->points[i - 1], &series->points[i], grain);
            if (x && (added++ == MAX_ADDED_POINTS || !measure(context, x)))
                return;
        }
    }
}
