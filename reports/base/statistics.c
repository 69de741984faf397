#include "reports/base/statistics.h"

#include <math.h>
#include <stdlib.h>

struct estimate estimate_unknown(void)
{
    return estimate_exact(NAN, 0);
}

struct estimate estimate_exact(double value, size_t samples)
{
    return (struct estimate){value, value, value, samples};
}

struct estimate estimate_scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.value * factor, estimate.low * factor, estimate.high * factor,
                             estimate.samples};
}

struct estimate estimate_ratio(struct estimate numerator, struct estimate denominator)
{
    return (struct estimate){numerator.value / denominator.value, numerator.low / denominator.high,
                             numerator.high / denominator.low,
                             numerator.samples < denominator.samples ? numerator.samples
                                                                     : denominator.samples};
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double statistics_median(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* How many values may be cut from each end while Binomial(count, 1/2) leaves `risk` or less there.
 */
static size_t interval_trim(size_t count, double risk)
{
    double log_mass = -(double)count * log(2);
    double tail = exp(log_mass);
    size_t trim = 0;
    for (;; trim++) {
        log_mass += log((double)(count - trim) / (double)(trim + 1));
        tail += exp(log_mass);
        if (tail > risk)
            return trim;
    }
}

struct estimate statistics_estimate_at_risk(double *values, size_t count, double risk)
{
    if (count == 0)
        return estimate_unknown();
    double median = statistics_median(values, count);
    size_t trim = interval_trim(count, risk);
    return (struct estimate){median, values[trim], values[count - 1 - trim], count};
}

struct estimate statistics_estimate(double *values, size_t count)
{
    return statistics_estimate_at_risk(values, count, 0.025);
}

double statistics_mad(double *values, size_t count)
{
    double median = statistics_median(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    return statistics_median(values, count);
}

struct estimate estimate_difference(struct estimate from, struct estimate taken)
{
    return (struct estimate){from.value - taken.value, from.low - taken.high, from.high - taken.low,
                             from.samples < taken.samples ? from.samples : taken.samples};
}
