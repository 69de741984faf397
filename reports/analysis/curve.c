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

const char inference_too_coarse[] = "the sweep's points lie too far apart to place the step";

struct inference inference_none(const char *reason)
{
    return (struct inference){estimate_unknown(), reason};
}

struct curve curve_slice(struct curve curve, size_t first, size_t end)
{
    return (struct curve){curve.x + first, curve.y + first, end - first};
}

/* Neighbours in a doubling sweep have no gap between them, and neither have 0 and 1. */
static bool is_gap(double left, double right)
{
    return right > 2 * left + 1;
}

struct inference curve_reaches(struct curve curve, double level)
{
    size_t i = 0;
    while (i < curve.count && !(curve.y[i] >= level))
        i++;
    if (i == curve.count)
        return inference_none("the curve does not reach the level sought");
    if (i == 0)
        return inference_none("the curve starts above the level sought");
    if (is_gap(curve.x[i - 1], curve.x[i]))
        return inference_none("the sweep has a gap where the curve reaches the level sought");
    double share = (level - curve.y[i - 1]) / (curve.y[i] - curve.y[i - 1]);
    double x = curve.x[i - 1] + share * (curve.x[i] - curve.x[i - 1]);
    return (struct inference){.estimate = {x, curve.x[i - 1], curve.x[i], curve.count}};
}

double curve_at(struct curve curve, double x)
{
    for (size_t i = 0; i < curve.count; i++)
        if (curve.x[i] == x)
            return curve.y[i];
    return NAN;
}

struct inference curve_knee(struct curve latency, struct curve bandwidth, double peak)
{
    double saturated = CURVE_KNEE_SHARE * peak;
    if (!(curve_max(bandwidth) >= saturated))
        return inference_none("the sweep does not saturate the bandwidth");
    if (bandwidth.y[0] >= saturated)
        return inference_none("the bandwidth is already saturated at the sweep's first point");
    struct estimate load = curve_reaches(bandwidth, saturated).estimate;
    double before = curve_at(latency, load.low);
    double after = curve_at(latency, load.high);
    if (isnan(before) || isnan(after))
        return inference_none("the sweep has a gap where the bandwidth saturates");
    double share = (load.value - load.low) / (load.high - load.low);
    return (struct inference){.estimate = {before + share * (after - before), fmin(before, after),
                                           fmax(before, after), latency.count}};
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
