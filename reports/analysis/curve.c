#include "reports/analysis/curve.h"

#include <math.h>
#include <string.h>

struct curve curve_of_series(const struct series *series, struct pool *pool)
{
    size_t points = series ? series->point_count : 0;
    double *x = pool_alloc(pool, points, sizeof *x);
    double *y = pool_alloc(pool, points, sizeof *y);
    size_t count = 0;
    for (size_t i = 0; i < points; i++) {
        const struct point *point = &series->points[i];
        if (point_is_sound(point)) {
            x[count] = point->x;
            y[count++] = point->y.value;
        }
    }
    return (struct curve){x, y, count};
}

struct inference inference_none(const char *reason)
{
    return (struct inference){estimate_unknown(), reason};
}

struct inference curve_reaches(struct curve curve, double level)
{
    for (size_t i = 0; i < curve.count; i++) {
        if (curve.y[i] < level)
            continue;
        if (i == 0)
            return inference_none("the curve starts above the level sought");
        double share = (level - curve.y[i - 1]) / (curve.y[i] - curve.y[i - 1]);
        double x = curve.x[i - 1] + share * (curve.x[i] - curve.x[i - 1]);
        return (struct inference){.estimate = {x, curve.x[i - 1], curve.x[i], curve.count}};
    }
    return inference_none("the curve does not reach the level sought");
}

double curve_max(struct curve curve)
{
    double max = NAN;
    for (size_t i = 0; i < curve.count; i++)
        max = fmax(max, curve.y[i]);
    return max;
}

double curve_min(struct curve curve)
{
    double min = NAN;
    for (size_t i = 0; i < curve.count; i++)
        min = fmin(min, curve.y[i]);
    return min;
}

struct estimate curve_median(struct curve curve)
{
    struct pool pool = {0};
    double *copy = pool_alloc(&pool, curve.count, sizeof *copy);
    memcpy(copy, curve.y, curve.count * sizeof *copy);
    struct estimate median = statistics_estimate(copy, curve.count);
    pool_free(&pool);
    return median;
}
