/* Where a curve reaches a level, and the knee of latency under load. */
#include "tests/unit/curves.h"

static double saturating(const void *half_way, double x)
{
    return x / (x + *(const double *)half_way);
}

static struct inference half_way_on(const char *values, bool counting, double half_way)
{
    struct pool pool = {0};
    struct inference found = curve_reaches(
        simulate((struct simulation){values, counting, .truth = saturating, .card = &half_way},
                 &pool),
        0.5);
    pool_free(&pool);
    return found;
}

TEST(a_level_is_interpolated_between_neighbours)
{
    for (unsigned half_way = 2; half_way < 128; half_way++) {
        assert_near(half_way_on("1..128", false, half_way), half_way, 1, 1.07);
        assert_near(half_way_on("1,2,4,8..128:8", true, half_way), half_way, 1, 1.07);
    }
    struct estimate found = half_way_on("0..4", true, 0.5).estimate;
    assert_true(found.low == 0 && found.high == 1);
}

TEST(a_level_is_never_interpolated_across_a_gap)
{
    assert_absent(half_way_on("1..10,132", true, 30), "gap");
    assert_absent(half_way_on("0,32", true, 5), "gap");
    assert_absent(half_way_on("1M,4M", false, 2 * MIB), "gap");
    assert_near(half_way_on("1..10,132", true, 5.5), 5.5, 1, 1.01);
    assert_absent(half_way_on("1..10", true, 30), "does not reach");
    assert_absent(half_way_on("40..50", true, 30), "starts above");
}

TEST(the_recorded_sweeps_have_no_gap)
{
    static const char *const paths[] = {RECORDED_RUNS};
    static const struct {
        const char *probe, *selector;
        double share;
    } sweeps[] = {{"global.sm_scaling", "level=dram", 0.9},
                  {"global.occupancy", "loads=2", 0.9},
                  {"transfer.host", "memory=pinned direction=h2d", 0.5},
                  {"transfer.host", "memory=pageable direction=h2d", 0.5}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct result run = recorded_run(paths[i], &pool);
        for (size_t j = 0; j < COUNT_OF(sweeps); j++) {
            struct curve curve = recorded_curve(&run, sweeps[j].probe, sweeps[j].selector, &pool);
            assert_null(curve_reaches(curve, sweeps[j].share * curve_max(curve)).reason);
        }
        pool_free(&pool);
    }
}

TEST(the_knee_is_the_latency_where_the_bandwidth_saturates)
{
    static const double loads[] = {0, 1, 2, 4, 8, 32};
    struct curve latency = {loads, (const double[]){600, 610, 700, 1000, 2000, 8000}, 6};
    struct curve bandwidth = {loads, (const double[]){0, 40, 70, 90, 100, 120}, 6};
    struct inference knee = curve_knee(latency, bandwidth, 100);
    assert_near(knee, 1500, 0.999, 1.001);
    assert_true(knee.estimate.low == 1000 && knee.estimate.high == 2000);

    assert_absent(curve_knee(latency, bandwidth, 120), "gap");
    assert_absent(curve_knee(curve_slice(latency, 0, 4), bandwidth, 100), "gap");
    assert_absent(curve_knee(latency, bandwidth, 130), "does not saturate");
    assert_absent(curve_knee(latency, bandwidth, NAN), "does not saturate");
    assert_absent(curve_knee(latency, curve_slice(bandwidth, 0, 0), 100), "does not saturate");
    assert_absent(curve_knee(latency, curve_slice(bandwidth, 4, 6), 100), "already saturated");
}

static struct inference recorded_knee(const char *path)
{
    struct pool pool = {0};
    struct result run = recorded_run(path, &pool);
    struct inference knee =
        curve_knee(recorded_curve(&run, "global.loaded_latency", "metric=latency", &pool),
                   recorded_curve(&run, "global.loaded_latency", "metric=bandwidth", &pool),
                   result_finding(&run, "dram.read_bandwidth")->estimate.value);
    pool_free(&pool);
    return knee;
}

TEST(the_recorded_knees_lie_far_below_the_last_point)
{
    assert_near(recorded_knee(H100_RUN), 1400, 0.9, 1.1);
    assert_near(recorded_knee(H200_RUN), 1100, 0.9, 1.1);
    assert_absent(recorded_knee(H200_QUICK_RUN), "gap");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_is_interpolated_between_neighbours),
        cmocka_unit_test(a_level_is_never_interpolated_across_a_gap),
        cmocka_unit_test(the_recorded_sweeps_have_no_gap),
        cmocka_unit_test(the_knee_is_the_latency_where_the_bandwidth_saturates),
        cmocka_unit_test(the_recorded_knees_lie_far_below_the_last_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
