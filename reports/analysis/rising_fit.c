#include "reports/analysis/rising_fit.h"

#include <math.h>

/* Of the sorted values from `first` up to `end`. Disturbances add time, so a tie goes low. */
static double lower_median(const double *values, size_t first, size_t end)
{
    return values[(first + end - 1) / 2];
}

/* Makes one sorted run of the two that meet at `middle`. */
static void merge_runs(double *values, size_t first, size_t middle, size_t end)
{
    for (size_t i = middle; i < end; i++) {
        double value = values[i];
        size_t place = i;
        for (; place > first && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

/* Isotonic regression by medians: a run of points joins the one before it while it lies lower. */
struct curve rising_fit(struct curve curve, struct pool *pool)
{
    double *y = pool_alloc(pool, curve.count, sizeof *y);
    size_t *starts = pool_alloc(pool, curve.count + 1, sizeof *starts);
    size_t runs = 0;
    for (size_t end = 1; end <= curve.count; end++) {
        y[end - 1] = curve.y[end - 1];
        starts[runs++] = end - 1;
        while (runs > 1 && lower_median(y, starts[runs - 1], end) <
                               lower_median(y, starts[runs - 2], starts[runs - 1])) {
            merge_runs(y, starts[runs - 2], starts[runs - 1], end);
            runs--;
        }
    }
    starts[runs] = curve.count;
    for (size_t run = 0; run < runs; run++) {
        double median = lower_median(y, starts[run], starts[run + 1]);
        for (size_t i = starts[run]; i < starts[run + 1]; i++)
            y[i] = median;
    }
    return (struct curve){curve.x, y, curve.count};
}

double rising_fit_noise(struct curve curve)
{
    struct pool pool = {0};
    double *falls = pool_alloc(&pool, curve.count, sizeof *falls);
    size_t count = 0;
    for (size_t i = 1; i < curve.count; i++)
        if (curve.y[i] < curve.y[i - 1])
            falls[count++] = log(curve.y[i - 1] / curve.y[i]);
    double noise = count >= 3 ? statistics_median(falls, count) : 0;
    pool_free(&pool);
    return noise;
}
