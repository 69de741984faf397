#include "harness/probe/plan.h"
#include "tests/unit/unit.h"

static const struct probe base = {
    .name = "a.base",
    .parameters = {{"size", .values = "1,2,3", .quick = "2"},
                   {"op", .choices = CHOICES("read", "write")},
                   {"threads", .role = ROLE_TUNED, .values = "32,64", .power_of_two = true},
                   {"width", .values = "4,8,16", .max = 16}},
    .findings = {{"level.size"}, {"b.from_base"}}};
static const struct probe middle = {
    .name = "b.middle", .parameters = {{"size", .values = "1"}}, .needs = &base};
static const struct probe top = {
    .name = "b.top",
    .parameters = {{"x", .values = "1"},
                   {"lanes", .role = ROLE_LIST, .values = "0..2", .length = 3}},
    .needs = &middle};

static struct plan plan_of(const char *pattern, enum preset preset, struct pool *pool)
{
    static const struct probe *const all[] = {&base, &middle, &top, NULL};
    struct plan plan;
    assert_true(plan_select(&plan, all, &pattern, 1, preset, pool, &(struct failure){0}));
    return plan;
}

static bool set(struct plan *plan, const char *setting, struct pool *pool)
{
    return plan_set(plan, setting, pool, &(struct failure){0});
}

TEST(needs_are_followed_all_the_way)
{
    struct pool pool = {0};
    assert_int_equal(plan_of("a", PRESET_DEFAULT, &pool).job_count, 1);
    assert_int_equal(plan_of("b.top", PRESET_DEFAULT, &pool).job_count, 3);
    pool_free(&pool);
}

TEST(a_probe_at_full_power_runs_only_by_name_and_in_thorough)
{
    static const struct probe hot = {
        .name = "c.hot", .parameters = {{"x", .values = "1"}}, .draws_full_power = true};
    static const struct probe *const all[] = {&base, &hot, NULL};
    struct pool pool = {0};
    struct plan plan;
    for (enum preset preset = 0; preset_names[preset]; preset++) {
        assert_true(plan_select(&plan, all, NULL, 0, preset, &pool, &(struct failure){0}));
        assert_int_equal(plan.job_count, preset == PRESET_THOROUGH ? 2 : 1);
        assert_true(plan_select(&plan, all, &hot.name, 1, preset, &pool, &(struct failure){0}));
        assert_ptr_equal(plan.jobs[0].probe, &hot);
    }
    pool_free(&pool);
}

TEST(a_probe_that_runs_only_by_name_is_in_no_whole_run_or_family)
{
    static const struct probe usual = {.name = "c.usual", .parameters = {{"x", .values = "1"}}};
    static const struct probe own = {.name = "c.own",
                                     .parameters = {{"x", .values = "1"}},
                                     .findings = {{"c.own_cost"}},
                                     .only_by_name = true};
    static const struct probe *const all[] = {&usual, &own, NULL};
    static const struct {
        const char *pattern;
        const struct probe *planned;
    } cases[] = {
        {NULL, &usual}, {"c", &usual}, {"*", &usual}, {"c.own", &own}, {"c.own_cost", &own}};
    struct pool pool = {0};
    struct failure failure = {0};
    struct plan plan;
    for (enum preset preset = 0; preset_names[preset]; preset++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            size_t count = cases[i].pattern != NULL;
            assert_true(plan_select(&plan, all, &cases[i].pattern, count, preset, &pool, &failure));
            assert_int_equal(plan.job_count, 1);
            assert_ptr_equal(plan.jobs[0].probe, cases[i].planned);
            assert_true(plan_list(&plan, all, &cases[i].pattern, count, preset, &pool, &failure));
            assert_ptr_equal(plan.jobs[plan.job_count - 1].probe, &own);
        }
    }
    pool_free(&pool);
}

TEST(a_pattern_selects_by_findings_only_if_it_fits_no_probe)
{
    struct pool pool = {0};
    static const char *const patterns[] = {"level.size", "level", "*.size", "b.from_base"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct plan plan = plan_of(patterns[i], PRESET_DEFAULT, &pool);
        assert_int_equal(plan.job_count, 1);
        assert_ptr_equal(plan.jobs[0].probe, &base);
    }
    struct plan plan = plan_of("*", PRESET_DEFAULT, &pool);
    assert_true(set(&plan, "level.size=9", &pool));
    assert_non_null(plan.jobs[0].settings);
    assert_null(plan.jobs[1].settings);
    pool_free(&pool);
}

TEST(a_preset_falls_back_on_the_default_values)
{
    struct pool pool = {0};
    assert_int_equal(plan_of("a", PRESET_QUICK, &pool).jobs[0].values[0].count, 1);
    assert_int_equal(plan_of("a", PRESET_THOROUGH, &pool).jobs[0].values[0].count, 3);
    pool_free(&pool);
}

TEST(a_qualified_setting_reaches_only_its_probes)
{
    struct pool pool = {0};
    struct plan plan = plan_of("*", PRESET_DEFAULT, &pool);
    assert_true(set(&plan, "b.size=9", &pool));
    assert_null(plan.jobs[0].settings);
    assert_int_equal(plan.jobs[1].values[0].items[0], 9);
    pool_free(&pool);
}

TEST(a_list_keeps_its_order_and_repeats)
{
    struct pool pool = {0};
    struct plan plan = plan_of("*", PRESET_DEFAULT, &pool);
    assert_true(set(&plan, "lanes=7,0,7", &pool));
    uint64_t expected[] = {7, 0, 7};
    assert_memory_equal(plan.jobs[2].values[1].items, expected, sizeof expected);
    pool_free(&pool);
}

TEST(values_keep_to_their_limits)
{
    struct pool pool = {0};
    struct plan plan = plan_of("a", PRESET_DEFAULT, &pool);
    assert_false(set(&plan, "width=17", &pool));
    assert_false(set(&plan, "threads=48", &pool));
    assert_true(set(&plan, "width=16", &pool));
    pool_free(&pool);
}

TEST(mixes_cover_each_pair_once_and_leave_other_roles_alone)
{
    struct pool pool = {0};
    const struct job *job = plan_of("a", PRESET_DEFAULT, &pool).jobs;
    assert_int_equal(job_combination_count(job, ROLE_TUNED), 2);
    assert_int_equal(job_combination_count(job, ROLE_SWEPT), 6);
    for (size_t i = 0; i < 6; i++) {
        uint64_t chosen[PROBE_MAX_PARAMETERS] = {99, 99, 99, 99};
        uint64_t expected[PROBE_MAX_PARAMETERS] = {99, i / 3, 99, 4U << i % 3};
        job_choose_combination(job, ROLE_SWEPT, i, chosen);
        assert_memory_equal(chosen, expected, sizeof expected);
    }
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(needs_are_followed_all_the_way),
        cmocka_unit_test(a_probe_at_full_power_runs_only_by_name_and_in_thorough),
        cmocka_unit_test(a_probe_that_runs_only_by_name_is_in_no_whole_run_or_family),
        cmocka_unit_test(a_pattern_selects_by_findings_only_if_it_fits_no_probe),
        cmocka_unit_test(a_preset_falls_back_on_the_default_values),
        cmocka_unit_test(a_qualified_setting_reaches_only_its_probes),
        cmocka_unit_test(a_list_keeps_its_order_and_repeats),
        cmocka_unit_test(values_keep_to_their_limits),
        cmocka_unit_test(mixes_cover_each_pair_once_and_leave_other_roles_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
