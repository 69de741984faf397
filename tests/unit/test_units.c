#include "reports/base/units.h"
#include "tests/unit/unit.h"

#include <math.h>

TEST(a_value_takes_the_largest_multiple_that_it_reaches)
{
    assert_string_equal(units_format(32768, "B").text, "32 KiB");
    assert_string_equal(units_format(2112, "B").text, "2.06 KiB");
    assert_string_equal(units_format(3.2214e12, "B/s").text, "3221 GB/s");
    assert_string_equal(units_format(1.131e-6, "s").text, "1.13 us");
    assert_string_equal(units_format(1e-3, "s").text, "1.00 ms");
}

TEST(other_units_keep_three_digits)
{
    assert_string_equal(units_format(23, "cycles").text, "23.0 cycles");
    assert_string_equal(units_format(127.54, "B/cycle/SM").text, "127.5 B/cycle/SM");
    assert_string_equal(units_format(32, "ratio").text, "32.0x");
    assert_string_equal(units_format(0.961, "fraction").text, "96.1%");
    assert_string_equal(units_format(32, "count").text, "32");
    assert_string_equal(units_format(0.00123, "warps").text, "0.0012 warps");
    assert_string_equal(units_format(1e300, "cycles").text, "1e+300 cycles");
    assert_string_equal(units_format(NAN, "B").text, "-");
}

TEST(a_bare_value_is_in_the_multiple_that_it_would_show)
{
    assert_string_equal(units_format_bare(3.2214e12, "B/s").text, "3221");
    assert_string_equal(units_format_bare(127.54, "B/cycle/SM").text, "127.5");
    assert_string_equal(units_format_bare(NAN, "s").text, "-");
}

TEST(a_brief_value_drops_its_zeros)
{
    assert_string_equal(units_format_brief(1.5e-6, "s").text, "1.5 us");
    assert_string_equal(units_format_brief(100, "cycles").text, "100 cycles");
    assert_string_equal(units_format_brief(0, "B").text, "0 B");
}

TEST(an_interval_is_in_the_multiple_of_its_value)
{
    struct estimate wide = {1024, 1000, 1100, 9};
    assert_string_equal(units_format_interval(wide, "B").text, "0.98-1.07");
    assert_string_equal(units_format_interval(estimate_exact(5, 9), "B").text, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_takes_the_largest_multiple_that_it_reaches),
        cmocka_unit_test(other_units_keep_three_digits),
        cmocka_unit_test(a_bare_value_is_in_the_multiple_that_it_would_show),
        cmocka_unit_test(a_brief_value_drops_its_zeros),
        cmocka_unit_test(an_interval_is_in_the_multiple_of_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
