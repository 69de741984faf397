#include "harness/backend/block_reports.h"
#include "tests/unit/unit.h"

#include <math.h>

TEST(each_sm_spans_its_own_blocks_on_its_own_counter)
{
    const struct block_report reports[] = {
        {1000, 1100, 50, 60, .sm = 0, .checksum = UINT32_MAX},
        {900, 1050, 40, 55, .sm = 0, .checksum = 3},
        {0},
        {(uint64_t)1 << 60, ((uint64_t)1 << 60) + 30, 45, 90, .sm = 131, .checksum = 4},
        {5, 45, 45, 50, .sm = 7, .checksum = 5},
    };
    struct sample sample = {0};
    assert_int_equal(block_reports_sum(reports, COUNT_OF(reports), &sample), 11);
    assert_int_equal(sample.sms, 3);
    assert_int_equal(sample.cycles, 200 + 30 + 40);
    assert_int_equal(sample.median_cycles, 40);
    assert_true(fabs(sample.seconds - 50e-9) < 1e-15);
}

TEST(a_kernel_that_never_ran_has_no_sm)
{
    struct block_report reports[4] = {0};
    struct sample sample = {.sms = 9};
    block_reports_sum(reports, COUNT_OF(reports), &sample);
    assert_int_equal(sample.sms, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sm_spans_its_own_blocks_on_its_own_counter),
        cmocka_unit_test(a_kernel_that_never_ran_has_no_sm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
