#include "bench/workloads/global/cache_traffic.h"
#include "harness/measure/session.h"
#include "tests/unit/unit.h"

/* On a GPU whose survey saw a third cache, after a latency curve with the first `count` of these
 * findings. */
static bool l2_is_last_after(size_t count)
{
    struct finding findings[] = {{.id = "l2.capacity", .estimate = {.value = 4 * MIB}},
                                 {.id = "l3.latency", .estimate = {.value = 300e-9}}};
    struct probe_result curve = {.name = "global.latency"};
    struct session session = {
        .device = {.kind = DEVICE_GPU, .l2_bytes = 4 * MIB, .l3_bytes = 32 * MIB},
        .result = {
            .probes = &curve, .probe_count = 1, .findings = findings, .finding_count = count}};
    return l2_is_shared_by_all(&(struct trial){.device = &session.device, .session = &session});
}

TEST(the_survey_stands_if_the_curve_shows_no_l2)
{
    assert_false(l2_is_last_after(0));
}

TEST(a_curve_with_two_caches_overrules_it)
{
    assert_true(l2_is_last_after(1));
}

TEST(a_third_plateau_confirms_it_even_without_a_capacity)
{
    assert_false(l2_is_last_after(2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_survey_stands_if_the_curve_shows_no_l2),
        cmocka_unit_test(a_curve_with_two_caches_overrules_it),
        cmocka_unit_test(a_third_plateau_confirms_it_even_without_a_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
