/* Seeded properties of the search for steps, drifts and spikes, on made-up series. */
#include "reports/analysis/change_points.h"
#include "reports/analysis/failing_stretch.h"
#include "reports/base/statistics.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { NIGHTS = 60, LONGEST = 3000, TRIALS = 200 };
static const double least = 0.0067;
static const double level = 3e12;

static double uniform(uint64_t *seed)
{
    return (chance_below(seed, 1U << 30) + 0.5) / (1U << 30);
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(uniform(seed)));
    return radius * cos(2 * M_PI * uniform(seed));
}

static void fill(double *values, size_t count, double noise, uint64_t *seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = level * (1 + noise * normal(seed));
}

static void scale(double *values, size_t first, size_t end, double factor)
{
    for (size_t i = first; i < end; i++)
        values[i] *= factor;
}

static void slope(double *values, size_t first, size_t end, double per_value)
{
    for (size_t i = first; i < end; i++)
        values[i] *= 1 + per_value * (double)(i - first + 1);
}

/* What a search found, without its pool. */
struct tally {
    size_t counts[3];             /* by kind */
    struct change_point first[3]; /* of each kind */
    double last_level;
};

static struct tally search(const double *values, size_t count)
{
    struct pool pool = {0};
    struct change_points found = change_points_find(&pool, values, count, least);
    struct tally tally = {.last_level = found.levels[count - 1]};
    for (size_t i = 0; i < found.count; i++) {
        struct change_point change = found.items[i];
        assert_true(change.first <= change.last && change.last < count);
        assert_true(i == 0 || found.items[i - 1].first <= change.first);
        assert_true(isfinite(change.before) && isfinite(change.after));
        if (tally.counts[change.kind]++ == 0)
            tally.first[change.kind] = change;
    }
    pool_free(&pool);
    return tally;
}

static void assert_counts(struct tally tally, size_t steps, size_t drifts)
{
    assert_int_equal(tally.counts[CHANGE_STEP], steps);
    assert_int_equal(tally.counts[CHANGE_DRIFT], drifts);
}

static void assert_size(struct change_point change, double fraction, double within)
{
    assert_true(fabs(change.after / change.before - 1 - fraction) <= within);
}

TEST(noise_of_any_size_is_no_step_or_drift)
{
    uint64_t seed = 1;
    double values[NIGHTS];
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        fill(values, NIGHTS, 0.1 * pow(1e-4, uniform(&seed)), &seed);
        assert_counts(search(values, NIGHTS), 0, 0);
    }
}

TEST(a_step_is_placed_on_its_first_value)
{
    uint64_t seed = 2;
    double values[NIGHTS];
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t count = 8 + chance_below(&seed, NIGHTS - 7);
        size_t first = 2 + chance_below(&seed, (uint32_t)count - 3);
        double size = (trial % 2 ? -0.01 : 0.01) * pow(50, uniform(&seed));
        fill(values, count, 0.0008 * uniform(&seed), &seed);
        scale(values, first, count, 1 + size);
        struct tally tally = search(values, count);
        assert_counts(tally, 1, 0);
        assert_int_equal(tally.first[CHANGE_STEP].first, first);
        assert_size(tally.first[CHANGE_STEP], size, 0.003);
    }
}

TEST(a_step_below_the_least_change_is_left_out)
{
    uint64_t seed = 3;
    double values[NIGHTS];
    fill(values, NIGHTS, 1e-5, &seed);
    scale(values, 30, NIGHTS, 0.995);
    assert_counts(search(values, NIGHTS), 0, 0);
}

TEST(one_odd_value_is_a_spike_wherever_it_is)
{
    uint64_t seed = 4;
    double values[NIGHTS];
    for (size_t trial = 0; trial < TRIALS; trial++) {
        double size = (trial % 7 < 4 ? -0.015 : 0.015) * pow(50, uniform(&seed));
        fill(values, NIGHTS, 0.001, &seed);
        values[trial % NIGHTS] *= 1 + size;
        struct tally tally = search(values, NIGHTS);
        assert_counts(tally, 0, 0);
        assert_int_equal(tally.counts[CHANGE_SPIKE], 1);
        assert_int_equal(tally.first[CHANGE_SPIKE].first, trial % NIGHTS);
    }
}

TEST(a_spike_nearby_does_not_move_a_step)
{
    uint64_t seed = 5;
    double values[NIGHTS];
    for (size_t spike = 25; spike < 36; spike++) {
        fill(values, NIGHTS, 0.0005, &seed);
        scale(values, 30, NIGHTS, 0.99);
        values[spike] *= spike == 30 ? 1 : 0.9;
        struct tally tally = search(values, NIGHTS);
        assert_counts(tally, 1, 0);
        assert_int_equal(tally.first[CHANGE_STEP].first, 30);
    }
}

TEST(a_drift_of_a_thousandth_shows_within_15_values)
{
    uint64_t seed = 6;
    double values[NIGHTS];
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t first = 1 + chance_below(&seed, NIGHTS - 15);
        fill(values, first + 15, 0.001 * uniform(&seed), &seed);
        slope(values, first, first + 15, -0.001);
        struct tally tally = search(values, first + 15);
        assert_counts(tally, 0, 1);
        assert_true(fabs((double)tally.first[CHANGE_DRIFT].first - (double)first) <= 3);
        assert_size(tally.first[CHANGE_DRIFT], -0.015, 0.003);
    }
}

TEST(a_long_drift_is_one_change_however_slow)
{
    uint64_t seed = 7;
    static double values[LONGEST];
    for (int trial = 0; trial < 4; trial++) {
        double per_value = -1e-5 * pow(3, trial);
        fill(values, LONGEST, 0.001, &seed);
        slope(values, 1000, LONGEST, per_value);
        struct tally tally = search(values, LONGEST);
        assert_counts(tally, 0, 1);
        assert_in_range(tally.first[CHANGE_DRIFT].first, 900, 1100);
        assert_size(tally.first[CHANGE_DRIFT], 2000 * per_value, 0.003);
    }
}

TEST(small_steps_add_up_to_a_drift)
{
    uint64_t seed = 8;
    double values[NIGHTS];
    fill(values, NIGHTS, 0.0001, &seed);
    for (size_t first = 15; first < NIGHTS; first += 15)
        scale(values, first, NIGHTS, 0.996);
    struct tally tally = search(values, NIGHTS);
    assert_counts(tally, 0, 1);
    assert_int_equal(tally.first[CHANGE_DRIFT].first, 15);
}

TEST(a_dip_that_ends_is_two_steps)
{
    uint64_t seed = 9;
    double values[NIGHTS];
    for (size_t length = 3; length < 30; length++) {
        fill(values, NIGHTS, 0.001, &seed);
        scale(values, 20, 20 + length, 0.97);
        struct tally tally = search(values, NIGHTS);
        assert_counts(tally, 2, 0);
        assert_true(fabs(tally.last_level / level - 1) < 0.002);
    }
}

TEST(a_series_with_two_usual_values_has_no_step)
{
    uint64_t seed = 10;
    double values[NIGHTS];
    size_t alarms = 0;
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        double share = 0.05 + 0.45 * uniform(&seed);
        fill(values, NIGHTS, 0.0005, &seed);
        for (size_t i = 0; i < NIGHTS; i++)
            values[i] *= uniform(&seed) < share ? 0.97 : 1;
        struct tally tally = search(values, NIGHTS);
        alarms += tally.counts[CHANGE_STEP] + tally.counts[CHANGE_DRIFT] > 0;
    }
    assert_in_range(alarms, 0, 2);
}

TEST(a_fall_into_erratic_values_is_a_step)
{
    uint64_t seed = 11;
    size_t exact = 0;
    double values[NIGHTS];
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t first = 44 + chance_below(&seed, 9);
        fill(values, NIGHTS, 0.001, &seed);
        values[10] *= trial % 2 ? 0.7 : 1;
        for (size_t i = first; i < NIGHTS; i++)
            values[i] *= 0.6 + 0.3 * uniform(&seed);
        struct tally tally = search(values, NIGHTS);
        assert_true(tally.counts[CHANGE_STEP] > 0);
        exact += tally.first[CHANGE_STEP].first == first;
        assert_true(tally.last_level < 0.95 * level);
    }
    assert_true(exact >= TRIALS * 3 / 4);
}

/* As trend does it, with a tolerance of 1%. */
static struct failing_stretch stretch_of(const double *values, size_t count)
{
    double start = statistics_median((double[]){values[0], values[1], values[2]}, 3);
    bool fails[NIGHTS];
    for (size_t i = 0; i < count; i++)
        fails[i] = values[i] < 0.99 * start;
    return failing_stretch_find(values, fails, count);
}

TEST(a_series_that_always_scatters_seldom_has_a_failing_stretch)
{
    uint64_t seed = 12;
    double values[NIGHTS];
    size_t alarms = 0;
    for (int trial = 0; trial < 10 * TRIALS; trial++) {
        size_t count = 4 + chance_below(&seed, NIGHTS - 3);
        fill(values, count, 0.1 * pow(0.02, uniform(&seed)), &seed);
        alarms += stretch_of(values, count).found;
        double share = 0.05 + 0.45 * uniform(&seed);
        fill(values, NIGHTS, 0.0005, &seed);
        for (size_t i = 0; i < NIGHTS; i++)
            values[i] *= uniform(&seed) < share ? 0.97 : 1;
        alarms += stretch_of(values, NIGHTS).found;
    }
    assert_in_range(alarms, 0, 8); /* two in a thousand, as for the fit */
}

TEST(erratic_values_are_a_failing_stretch_however_long_they_last)
{
    uint64_t seed = 13;
    double values[NIGHTS];
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t first = 5 + chance_below(&seed, NIGHTS - 7);
        fill(values, NIGHTS, 0.001, &seed);
        for (size_t i = first; i < NIGHTS; i++)
            values[i] *= 0.8 + 0.15 * uniform(&seed);
        struct failing_stretch stretch = stretch_of(values, NIGHTS);
        assert_true(stretch.found);
        assert_int_equal(stretch.first, first);
        assert_true(fabs(stretch.before / level - 1) < 0.003 && stretch.after < 0.96 * level);
    }
}

TEST(zero_and_extreme_values_are_levels_too)
{
    static const double levels[] = {0, 1, -4, 1e-30, 1e300};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        double values[] = {32, 32, 32, levels[i], levels[i], levels[i]};
        struct tally tally = search(values, COUNT_OF(values));
        assert_counts(tally, 1, 0);
        assert_int_equal(tally.first[CHANGE_STEP].first, 3);
        for (size_t count = 1; count <= 3; count++)
            assert_counts(search(values + 3, count), 0, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_of_any_size_is_no_step_or_drift),
        cmocka_unit_test(a_step_is_placed_on_its_first_value),
        cmocka_unit_test(a_step_below_the_least_change_is_left_out),
        cmocka_unit_test(one_odd_value_is_a_spike_wherever_it_is),
        cmocka_unit_test(a_spike_nearby_does_not_move_a_step),
        cmocka_unit_test(a_drift_of_a_thousandth_shows_within_15_values),
        cmocka_unit_test(a_long_drift_is_one_change_however_slow),
        cmocka_unit_test(small_steps_add_up_to_a_drift),
        cmocka_unit_test(a_dip_that_ends_is_two_steps),
        cmocka_unit_test(a_series_with_two_usual_values_has_no_step),
        cmocka_unit_test(a_fall_into_erratic_values_is_a_step),
        cmocka_unit_test(a_series_that_always_scatters_seldom_has_a_failing_stretch),
        cmocka_unit_test(erratic_values_are_a_failing_stretch_however_long_they_last),
        cmocka_unit_test(zero_and_extreme_values_are_levels_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
