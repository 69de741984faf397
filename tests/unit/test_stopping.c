#include "harness/measure/stopping.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_few_samples_never_stop),
        cmocka_unit_test(a_narrow_interval_stops_and_quick_is_as_precise),
        cmocka_unit_test(a_wide_interval_is_noisy_once_time_or_samples_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
