/* The inferences, on seeded noisy curves of cards that do not exist, and on the recorded runs. */
#include "kernels/data.h"
#include "reports/analysis/geometry.h"
#include "reports/result/read.h"
#include "tests/unit/unit.h"

#include <math.h>
#include <string.h>

#define KIB 1024.0
#define MIB (1024 * KIB)

enum { SEEDS = 200, MAX_POINTS = 400 };

/* How a cache gives way once it is full. */
enum ramp { RAMP_CLIFF, RAMP_SET_ASSOCIATIVE, RAMP_RANDOM_REPLACEMENT };

struct card {
    size_t levels;
    double latencies[4], capacities[3];
};

struct drawn {
    double x[MAX_POINTS], y[MAX_POINTS];
    struct curve curve;
};

static double uniform(uint32_t seed, size_t index)
{
    return hash32(hash32(seed) + (uint32_t)index) / 0x1p32;
}

static double miss_share(enum ramp ramp, double fill)
{
    if (fill <= 1)
        return 0;
    return ramp == RAMP_CLIFF             ? 1
           : ramp == RAMP_SET_ASSOCIATIVE ? fmin(1, 5 - 5 / fill)
                                          : 1 - 1 / fill;
}

/* Eight points per doubling, each off by up to 1.5%, and one of them by half. */
static void draw(struct drawn *drawn, const struct card *card, enum ramp ramp, double first,
                 double last, uint32_t seed)
{
    size_t count = (size_t)(8 * log2(last / first)) + 1;
    for (size_t i = 0; i < count; i++) {
        drawn->x[i] = first * exp2((double)i / 8);
        drawn->y[i] = card->latencies[0];
        for (size_t level = 1; level < card->levels; level++)
            drawn->y[i] += (card->latencies[level] - card->latencies[level - 1]) *
                           miss_share(ramp, drawn->x[i] / card->capacities[level - 1]);
        drawn->y[i] *= 1 + 0.03 * (uniform(seed, i) - 0.5);
    }
    drawn->y[1 + (size_t)(uniform(seed, count) * (double)(count - 2))] *= 1.5;
    drawn->curve = (struct curve){drawn->x, drawn->y, count};
}

static void assert_near(struct inference inference, double truth, double below, double above)
{
    struct estimate found = inference.estimate;
    if (inference.reason || !(found.value >= truth * below && found.value <= truth * above))
        fail_msg("found %g (%s), not %g", found.value, inference.reason ? inference.reason : "",
                 truth);
    assert_true(found.low <= found.value && found.value <= found.high);
}

static void assert_absent(struct inference inference, const char *reason)
{

    if (!isnan(inference.estimate.value) || !inference.reason || !strstr(inference.reason, reason))
        fail_msg("found %g (%s), not '%s'", inference.estimate.value,
                 inference.reason ? inference.reason : "", reason);
}

static const struct card single_l2_cards[] = {
    {3, {28, 190, 420}, {48 * KIB, 4 * MIB}},
    {3, {33, 270, 570}, {128 * KIB, 96 * MIB}},
    {3, {80, 220, 350}, {24 * KIB, 1.5 * MIB}},
};
static const struct card split_l2_card = {4, {35, 210, 400, 560}, {192 * KIB, 20 * MIB, 40 * MIB}};

TEST(a_single_l2_is_found_at_any_size)
{
    for (uint32_t seed = 0; seed < SEEDS * COUNT_OF(single_l2_cards); seed++) {
        const struct card *card = &single_l2_cards[seed / SEEDS];
        enum ramp ramp = seed % 3;
        struct pool pool = {0};
        struct drawn drawn;
        draw(&drawn, card, ramp, KIB, 4096 * MIB, seed);
        struct hierarchy found = geometry_hierarchy(drawn.curve, &pool);
        double above = ramp == RAMP_RANDOM_REPLACEMENT ? 1.3 : 1.15;
        assert_near(found.l1_capacity, card->capacities[0], 0.85, above);
        assert_near(found.l2_capacity, card->capacities[1], 0.85, above);
        assert_absent(found.far_latency, "single plateau");
        assert_absent(found.near_capacity, "single plateau");
        assert_string_equal(found.names[2], "DRAM");
        pool_free(&pool);
    }
}

TEST(a_second_l2_plateau_is_the_far_partition)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct pool pool = {0};
        struct drawn drawn;
        draw(&drawn, &split_l2_card, seed % 2, KIB, 1024 * MIB, seed);
        struct hierarchy found = geometry_hierarchy(drawn.curve, &pool);
        assert_near(found.near_capacity, 20 * MIB, 0.85, 1.15);
        assert_near(found.l2_capacity, 40 * MIB, 0.85, 1.15);
        assert_near(found.far_latency, 400, 0.97, 1.03);
        pool_free(&pool);
    }
}

TEST(a_flat_curve_has_no_step)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct pool pool = {0};
        struct drawn drawn;
        draw(&drawn, &(struct card){1, {280}, {0}}, RAMP_CLIFF, KIB, 1024 * MIB, seed);
        struct hierarchy found = geometry_hierarchy(drawn.curve, &pool);
        assert_absent(found.l1_capacity, "no step up to 1 GiB");
        assert_absent(found.l2_capacity, "no step");
        assert_absent(geometry_level(drawn.curve, 1, &pool), "no step");
        pool_free(&pool);
    }
}

TEST(a_partial_sweep_gives_no_wrong_level)
{
    struct pool pool = {0};
    struct drawn drawn;
    draw(&drawn, &split_l2_card, RAMP_CLIFF, MIB, 1024 * MIB, 1);
    assert_absent(geometry_hierarchy(drawn.curve, &pool).l1_capacity, "starts too high");
    draw(&drawn, &split_l2_card, RAMP_CLIFF, KIB, 36 * MIB, 1);
    assert_near(geometry_hierarchy(drawn.curve, &pool).l1_capacity, 192 * KIB, 0.85, 1.15);
    assert_absent(geometry_hierarchy(drawn.curve, &pool).l2_capacity, "ends on a slope");
    draw(&drawn, &single_l2_cards[0], RAMP_CLIFF, KIB, 10 * MIB, 1);
    assert_absent(geometry_hierarchy(drawn.curve, &pool).l2_capacity, "ends too soon");
    drawn.curve.count = 1;
    assert_absent(geometry_hierarchy(drawn.curve, &pool).l1_capacity, "no plateau");
    drawn.curve.count = 0;
    assert_absent(geometry_capacity(drawn.curve, 0, &pool), "no plateau");
    pool_free(&pool);
}

static struct curve doubling(struct drawn *drawn, double (*latency)(double x, double size),
                             double size, uint32_t seed)
{
    enum { POINTS = 8 };
    for (size_t i = 0; i < POINTS; i++) {
        drawn->x[i] = 8 * exp2((double)i);
        drawn->y[i] = latency(drawn->x[i], size) * (1 + 0.06 * (uniform(seed, i) - 0.5));
    }
    return (struct curve){drawn->x, drawn->y, POINTS};
}

static double overflowing(double stride, double line)
{
    return stride <= line ? 30 + 200 * fmin(1, stride / 32) : stride == 2 * line ? 70 : 30;
}

static double in_order(double stride, double line)
{
    return 30 + 70 * fmin(1, stride / line);
}

static double beside(double span, double sector)
{
    return span < sector ? 280 : 680;
}

static double after_a_store(double span, double sector)
{
    return span < sector ? 680 : 280;
}

TEST(lines_and_sectors_are_found_at_any_size)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        double size = 32 << (seed % 4);
        struct drawn drawn;
        assert_near(geometry_line(doubling(&drawn, overflowing, size, seed)), size, 1, 1);
        assert_near(geometry_fetch(doubling(&drawn, in_order, size, seed)), size, 1, 1);
        assert_near(geometry_sector(doubling(&drawn, beside, size, seed)), size, 1, 1);
        assert_near(geometry_sector(doubling(&drawn, after_a_store, size, seed)), size, 1, 1);
        assert_absent(geometry_line(doubling(&drawn, overflowing, 4096, seed)), "no stride");
        assert_absent(geometry_fetch(doubling(&drawn, in_order, 2048, seed)), "still rises");
        assert_absent(geometry_sector(doubling(&drawn, beside, 4096, seed)), "the same");
    }
}

static void assert_as_recorded(struct inference inference, const struct result *result,
                               const char *id)
{
    assert_near(inference, result_finding(result, id)->estimate.value, 0.999, 1.001);
}

TEST(the_recorded_curves_give_the_recorded_findings)
{
    static const char *const paths[] = {"reports/reference/h100.json",
                                        "reports/reference/h200.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct failure failure = {0};
        struct result result;
        assert_true(result_load(&pool, paths[i], &result, &failure));
        struct hierarchy found = geometry_hierarchy(
            curve_of_series(result_probe(&result, "global.latency")->series, &pool), &pool);
        assert_as_recorded(found.l1_capacity, &result, "l1.capacity");
        assert_as_recorded(found.near_capacity, &result, "l2.near_capacity");
        assert_as_recorded(found.l2_capacity, &result, "l2.capacity");
        assert_as_recorded(found.far_latency, &result, "l2.far_latency");
        struct curve constant =
            curve_of_series(result_probe(&result, "constant.latency")->series, &pool);
        assert_as_recorded(geometry_capacity(constant, 0, &pool), &result, "constant.capacity");
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_single_l2_is_found_at_any_size),
        cmocka_unit_test(a_second_l2_plateau_is_the_far_partition),
        cmocka_unit_test(a_flat_curve_has_no_step),
        cmocka_unit_test(a_partial_sweep_gives_no_wrong_level),
        cmocka_unit_test(lines_and_sectors_are_found_at_any_size),
        cmocka_unit_test(the_recorded_curves_give_the_recorded_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
