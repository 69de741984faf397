#include "reports/base/pool.h"
#include "reports/base/statistics.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <math.h>

TEST(the_median_and_the_mad_ignore_an_outlier)
{
    assert_true(statistics_median((double[]){9, 1, 1e9}, 3) == 9);
    assert_true(statistics_median((double[]){4, 1, 2, 1e9}, 4) == 3);
    assert_true(statistics_mad((double[]){1, 1, 2, 2, 4, 6, 1e9}, 7) == 1);
    assert_true(isnan(statistics_median(NULL, 0)));
    assert_true(isnan(statistics_estimate(NULL, 0).value));
}

/* From 6 on, the lower rank is scipy.stats.binom.ppf(0.025, count, 0.5). */
TEST(the_interval_has_the_ranks_of_the_sign_test)
{
    static const size_t ranks[][2] = {{1, 1},    {2, 1},    {5, 1},     {6, 1},  {8, 1},
                                      {9, 2},    {12, 3},   {17, 5},    {20, 6}, {50, 18},
                                      {100, 40}, {200, 86}, {2000, 956}};
    static double values[2000];
    for (size_t i = 0; i < COUNT_OF(ranks); i++) {
        size_t count = ranks[i][0];
        for (size_t j = 0; j < count; j++)
            values[j] = (double)(count - j);
        struct estimate estimate = statistics_estimate(values, count);
        assert_int_equal(estimate.low, ranks[i][1]);
        assert_int_equal(estimate.high, count + 1 - ranks[i][1]);
        assert_int_equal(estimate.samples, count);
    }
}

TEST(the_interval_covers_the_median_of_skewed_noise)
{
    uint64_t seed = 1;
    unsigned covered = 0;
    for (int round = 0; round < 4000; round++) {
        double values[60];
        size_t count = STATISTICS_MIN_SAMPLES + chance_below(&seed, 50);
        for (size_t i = 0; i < count; i++)
            values[i] = -log((chance_below(&seed, 1000000) + 0.5) / 1e6);
        struct estimate estimate = statistics_estimate(values, count);
        covered += estimate.low <= log(2) && log(2) <= estimate.high;
    }
    assert_in_range(covered, 3800, 3920);
}

TEST(a_ratio_spans_the_extremes)
{
    struct estimate ratio =
        estimate_ratio((struct estimate){12, 8, 16, 9}, (struct estimate){4, 2, 8, 7});
    assert_true(ratio.value == 3 && ratio.low == 1 && ratio.high == 8 && ratio.samples == 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_median_and_the_mad_ignore_an_outlier),
        cmocka_unit_test(the_interval_has_the_ranks_of_the_sign_test),
        cmocka_unit_test(the_interval_covers_the_median_of_skewed_noise),
        cmocka_unit_test(a_ratio_spans_the_extremes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
