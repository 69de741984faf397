#include "harness/probe/selector.h"
#include "tests/unit/unit.h"

/* Two widths by two metrics, each with points at 0, 1 and 2048. */
static struct probe_result curves(struct pool *pool)
{
    struct probe_result probe = {.x = {.name = "size"}};
    for (int i = 0; i < 4; i++) {
        struct series *series = POOL_APPEND(pool, probe.series, probe.series_count);
        series->params =
            pool_keep(pool, json_pack("{ss si}", "op", "read", "width", i < 2 ? 4 : 1024));
        series->metric.name = i % 2 ? "time" : "bandwidth";
        for (int j = 0; j < 3; j++)
            POOL_APPEND(pool, series->points, series->point_count)->x = j < 2 ? j : 2048;
    }
    return probe;
}

TEST(what_is_left_open_is_the_first_series_and_its_last_point)
{
    struct pool pool = {0};
    struct probe_result probe = curves(&pool);
    assert_ptr_equal(selector_find(&probe, NULL).point, &probe.series[0].points[2]);
    assert_ptr_equal(selector_find(&probe, "width=1K").point, &probe.series[2].points[2]);
    assert_ptr_equal(selector_find(&probe, "metric=time size=1 op=read width=1024").point,
                     &probe.series[3].points[1]);
    pool_free(&pool);
}

TEST(a_near_miss_selects_nothing)
{
    struct pool pool = {0};
    struct probe_result probe = curves(&pool);
    assert_null(selector_find(&probe, "op=rea").series);
    assert_null(selector_find(&probe, "width=40").series);
    assert_null(selector_find(&probe, "size=2047").point);
    assert_null(selector_value("block_size=4", "size", &pool));
    pool_free(&pool);
}

TEST(a_category_is_selected_by_its_word)
{
    struct pool pool = {0};
    struct probe_result probe = curves(&pool);
    probe.x =
        (struct axis){"kind", .labels = (const char *[]){"plain", "padded"}, .label_count = 2};
    assert_ptr_equal(selector_find(&probe, "kind=padded").point, &probe.series[0].points[1]);
    assert_null(selector_find(&probe, "kind=swizzled").point);
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_left_open_is_the_first_series_and_its_last_point),
        cmocka_unit_test(a_near_miss_selects_nothing),
        cmocka_unit_test(a_category_is_selected_by_its_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
