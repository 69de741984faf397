#include "reports/analysis/sides.h"

#include "reports/base/statistics.h"

#include <math.h>
#include <stdbool.h>

/* Crossing to the other side costs a half or more. On a chip with one side, distance alone makes
 * the same pattern, but fainter, and with many lines in between. */
static const double least_split_contrast = 1.25;
static const double most_unsplit_contrast = 1.15;
static const double most_unsplit_range = 1.4;

static double mean_of(const double *row, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += row[i];
    return sum / (double)count;
}

/* SMs on opposite sides find opposite lines slow. */
static bool is_inverted(const double *row, const double *reference, size_t lines)
{
    double middle = mean_of(reference, lines);
    double covariance = 0;
    for (size_t line = 0; line < lines; line++)
        covariance += row[line] * (reference[line] - middle);
    return covariance < 0;
}

/* Each line's mean time from the SMs of one side. NaN if that side has none. */
static double *profile_of(const double *times, size_t sms, size_t lines, const uint8_t *of_sm,
                          uint8_t side, struct pool *pool)
{
    double *profile = pool_alloc(pool, lines, sizeof *profile);
    size_t members = 0;
    for (size_t sm = 0; sm < sms; sm++) {
        members += of_sm[sm] == side;
        for (size_t line = 0; of_sm[sm] == side && line < lines; line++)
            profile[line] += times[sm * lines + line];
    }
    for (size_t line = 0; line < lines; line++)
        profile[line] = members ? profile[line] / (double)members : NAN;
    return profile;
}

static unsigned count_sides(const double *first, const double *second, size_t lines,
                            struct pool *pool)
{
    size_t at_first = 0;
    size_t at_second = 0;
    size_t alike = 0;
    double *sorted = pool_alloc(pool, lines, sizeof *sorted);
    for (size_t line = 0; line < lines; line++) {
        double ratio = isnan(second[line]) ? 1 : second[line] / first[line];
        at_first += ratio >= least_split_contrast;
        at_second += ratio * least_split_contrast <= 1;
        alike += fmax(ratio, 1 / ratio) < most_unsplit_contrast;
        sorted[line] = first[line];
    }
    if (20 * (at_first + at_second) >= 19 * lines && 4 * smaller(at_first, at_second) >= lines)
        return 2;
    statistics_median(sorted, lines);
    bool narrow = sorted[lines - 1 - lines / 10] < most_unsplit_range * sorted[lines / 10];
    return 2 * alike > lines && narrow ? 1 : 0;
}

struct sides sides_find(const double *times, size_t sms, size_t lines, struct pool *pool)
{
    struct sides sides = {.of_sm = pool_alloc(pool, sms, sizeof *sides.of_sm),
                          .thresholds = pool_alloc(pool, sms, sizeof *sides.thresholds)};
    for (size_t sm = 1; sm < sms; sm++)
        sides.of_sm[sm] = is_inverted(times + sm * lines, times, lines);
    const double *first = profile_of(times, sms, lines, sides.of_sm, 0, pool);
    const double *second = profile_of(times, sms, lines, sides.of_sm, 1, pool);
    sides.count = count_sides(first, second, lines, pool);

    for (size_t sm = 0; sm < sms; sm++) {
        double sums[2] = {0};
        double counts[2] = {0};
        for (size_t line = 0; line < lines; line++) {
            bool home = second[line] < first[line];
            sums[home] += times[sm * lines + line];
            counts[home]++;
        }
        bool split = sides.count == 2;
        sides.thresholds[sm] = split ? (sums[0] / counts[0] + sums[1] / counts[1]) / 2 : INFINITY;
        sides.of_sm[sm] &= split;
    }
    return sides;
}
