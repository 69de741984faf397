#include "harness/measure/stopping.h"
#include "tests/unit/noise.h"
#include "tests/unit/unit.h"

static enum sampling_state verdict(double half_width, size_t samples, double seconds,
                                   enum preset preset)
{
    struct estimate so_far = {100, 100 - half_width, 100 + half_width, samples};
    return stopping_state(so_far, seconds, (struct sampling){.precision = 0.01, .point_seconds = 1},
                          preset);
}

TEST(too_few_samples_never_stop)
{
    assert_int_equal(verdict(0, STATISTICS_MIN_SAMPLES - 1, 99, PRESET_DEFAULT), SAMPLING_GO_ON);
    assert_int_equal(verdict(0, STATISTICS_MIN_SAMPLES, 99, PRESET_THOROUGH), SAMPLING_GO_ON);
}

TEST(a_narrow_interval_stops_and_quick_is_as_precise)
{
    for (enum preset preset = PRESET_DEFAULT; preset <= PRESET_QUICK; preset++) {
        assert_int_equal(verdict(0.9, STATISTICS_MIN_SAMPLES, 0, preset), SAMPLING_PRECISE);
        assert_int_equal(verdict(1.1, STATISTICS_MIN_SAMPLES, 0, preset), SAMPLING_GO_ON);
    }
}

TEST(a_wide_interval_is_noisy_once_time_or_samples_run_out)
{
    assert_int_equal(verdict(5, 20, 1, PRESET_DEFAULT), SAMPLING_NOISY);
    assert_int_equal(verdict(5, 20, 1, PRESET_THOROUGH), SAMPLING_GO_ON);
    assert_int_equal(verdict(5, STOPPING_MAX_SAMPLES, 0, PRESET_THOROUGH), SAMPLING_NOISY);
}

/* Each kind of noise has a median of 0. */
static double skewed(uint64_t *seed)
{
    return -log(noise_uniform(seed)) - log(2);
}

static double heavy_tailed(uint64_t *seed)
{
    return tan(M_PI * (noise_uniform(seed) - 0.5));
}

/* The worst case: the interval is narrow only when it lies within one mode, and so misses. */
static double two_even_modes(uint64_t *seed)
{
    return (noise_uniform(seed) < 0.5 ? -1 : 1) + 0.05 * noise_normal(seed);
}

static double two_uneven_modes(uint64_t *seed)
{
    double chance = noise_uniform(seed);
    return chance < 0.7 ? 0.2 * (chance - 0.5) : 2 + chance;
}

/* Samples a true value of 1 as a point does, with time for `affordable` samples. */
static struct estimate sample_point(double (*noise)(uint64_t *seed), double noise_over_precision,
                                    size_t affordable, uint64_t *seed)
{
    const struct sampling sampling = {.precision = 0.005, .point_seconds = (double)affordable};
    double values[STOPPING_MAX_SAMPLES];
    for (size_t count = 1;; count++) {
        values[count - 1] = 1 + noise_over_precision * sampling.precision * noise(seed);
        struct estimate so_far = count < STATISTICS_MIN_SAMPLES ? estimate_exact(1, count)
                                                                : stopping_estimate(values, count);
        if (stopping_state(so_far, (double)count, sampling, PRESET_DEFAULT) != SAMPLING_GO_ON)
            return so_far;
    }
}

TEST(the_interval_covers_the_median_wherever_sampling_stops)
{
    enum { POINTS = 3000, AFFORDABLE_SAMPLES = 30 };
    double (*const noises[])(uint64_t *) = {noise_normal, skewed, heavy_tailed, two_even_modes,
                                            two_uneven_modes};
    static const double ratios[] = {0.25, 0.5, 1, 1.5, 2, 4, 16};
    uint64_t seed = 1;
    for (size_t kind = 0; kind < COUNT_OF(noises); kind++) {
        for (size_t ratio = 0; ratio < COUNT_OF(ratios); ratio++) {
            unsigned covered = 0;
            for (int i = 0; i < POINTS; i++) {
                struct estimate found =
                    sample_point(noises[kind], ratios[ratio], AFFORDABLE_SAMPLES, &seed);
                covered += found.low <= 1 && 1 <= found.high;
            }
            print_message("noise %zu at %g times the precision: %.1f%% covered\n", kind,
                          ratios[ratio], 100.0 * covered / POINTS);
            assert_true(covered >= 0.94 * POINTS);
        }
    }
}

/* Exact for any noise, since only the number of samples below the median decides a miss. */
TEST(the_chance_that_any_look_misses_is_below_five_percent)
{
    double never_missed[STOPPING_MAX_SAMPLES + 1] = {1}; /* by that number */
    double ranks[STOPPING_MAX_SAMPLES];
    double missed = 0;
    for (size_t count = 1; count <= STOPPING_MAX_SAMPLES; count++) {
        ranks[count - 1] = (double)count;
        struct estimate interval = stopping_estimate(ranks, count);
        for (size_t below = count + 1; below-- > 0;) {
            never_missed[below] = (never_missed[below] + (below ? never_missed[below - 1] : 0)) / 2;
            if (count >= STATISTICS_MIN_SAMPLES &&
                ((double)below < interval.low || (double)below >= interval.high)) {
                missed += never_missed[below];
                never_missed[below] = 0;
            }
        }
    }
    assert_true(missed > 0.045 && missed < 0.05);
}

TEST(a_quiet_point_takes_the_fewest_samples)
{
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++)
        assert_int_equal(sample_point(noise_normal, 0.2, STOPPING_MAX_SAMPLES, &seed).samples,
                         STATISTICS_MIN_SAMPLES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_few_samples_never_stop),
        cmocka_unit_test(a_narrow_interval_stops_and_quick_is_as_precise),
        cmocka_unit_test(a_wide_interval_is_noisy_once_time_or_samples_run_out),
        cmocka_unit_test(the_interval_covers_the_median_wherever_sampling_stops),
        cmocka_unit_test(the_chance_that_any_look_misses_is_below_five_percent),
        cmocka_unit_test(a_quiet_point_takes_the_fewest_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
