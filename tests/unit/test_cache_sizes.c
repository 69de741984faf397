/* Cache sizes from rough curves: a CPU's levels, and the survey that sizes buffers under OpenCL. */
#include "harness/measure/cache_survey.h"
#include "reports/analysis/cpu_hierarchy.h"
#include "tests/unit/noise.h"
#include "tests/unit/unit.h"

#define KIB 1024.0
#define MIB (1024 * KIB)

enum { MAX_POINTS = 128, TRIALS = 300 };

/* The latency grows by `added` between the sizes `from` and `to`. */
struct ramp {
    double from, to, added;
};

struct machine {
    double hit;
    struct ramp ramps[5];
    double noise, outlier_share;
};

static struct curve sweep(const struct machine *machine, double first, double last, double factor,
                          uint64_t *seed, struct pool *pool)
{
    double *x = pool_alloc(pool, MAX_POINTS, sizeof *x);
    double *y = pool_alloc(pool, MAX_POINTS, sizeof *y);
    size_t count = 0;
    for (; count < MAX_POINTS && first * pow(factor, (double)count) <= last; count++) {
        x[count] = first * pow(factor, (double)count);
        y[count] = machine->hit;
        for (const struct ramp *ramp = machine->ramps; ramp->from > 0; ramp++)
            y[count] += ramp->added *
                        fmin(1, fmax(0, log(x[count] / ramp->from) / log(ramp->to / ramp->from)));
        y[count] *= exp(machine->noise * noise_normal(seed));
        y[count] *= noise_uniform(seed) < machine->outlier_share ? 3 : 1;
    }
    return (struct curve){x, y, count};
}

static bool is_within(double value, double truth, double factor)
{
    return fabs(log(value / truth)) <= log(factor);
}

TEST(a_cpus_levels_stand_out_from_its_tlb_and_its_noise)
{
    const struct machine cpu = {1.2,
                                {{32 * KIB, 44 * KIB, 2.6},
                                 {256 * KIB, 320 * KIB, 2}, /* the TLB */
                                 {300 * KIB, 900 * KIB, 10},
                                 {20 * MIB, 48 * MIB, 120}},
                                0.05,
                                0.04};
    uint64_t seed = 1;
    int right = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct pool pool = {0};
        struct hierarchy found =
            cpu_hierarchy_find(sweep(&cpu, KIB, 400 * MIB, 1.3, &seed, &pool), true, &pool);
        right += found.plateau_count == 4 &&
                 is_within(found.caches[0].capacity.estimate.value, 32 * KIB, 1.5) &&
                 is_within(found.caches[1].capacity.estimate.value, 512 * KIB, 1.5) &&
                 is_within(found.caches[2].capacity.estimate.value, 32 * MIB, 1.5);
        pool_free(&pool);
    }
    assert_in_range(right, TRIALS * 95 / 100, TRIALS);
}

TEST(a_cpu_has_no_level_where_its_curve_has_no_step_or_misses_l1)
{
    struct pool pool = {0};
    uint64_t seed = 1;
    const struct machine flat = {2, .noise = 0.1};
    const struct machine stepped = {2, {{512 * KIB, 700 * KIB, 10}}};
    const struct curve curves[] = {{0},
                                   sweep(&flat, KIB, 400 * MIB, 1.3, &seed, &pool),
                                   sweep(&stepped, 64 * KIB, 400 * MIB, 1.3, &seed, &pool)};
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        struct hierarchy found = cpu_hierarchy_find(curves[i], true, &pool);
        assert_int_equal(found.plateau_count, 0);
        assert_non_null(found.caches[0].capacity.reason);
    }
    pool_free(&pool);
}

static struct device surveyed(const struct machine *gpu, double room_bytes)
{
    struct pool pool = {0};
    uint64_t seed = 1;
    struct device device = {.memory_bytes = (size_t)16 << 30};
    cache_survey_read(sweep(gpu, 4 * KIB, room_bytes, 1.19, &seed, &pool), &device, &pool);
    pool_free(&pool);
    return device;
}

static const struct machine three_levels = {
    60, {{32 * KIB, 40 * KIB, 45}, {4 * MIB, 5 * MIB, 110}, {230 * MIB, 330 * MIB, 130}}, 0.005};

TEST(the_survey_finds_a_last_cache_beyond_l2)
{
    struct device device = surveyed(&three_levels, 2048 * MIB);
    assert_true(is_within((double)device.l1_bytes, 32 * KIB, 1.25));
    assert_true(is_within((double)device.l2_bytes, 4 * MIB, 1.25));
    assert_true(is_within((double)device.last_cache_bytes, 256 * MIB, 1.25));
    assert_true((double)device_dram_footprint(&device) > 1500 * MIB);
}

TEST(a_survey_with_little_memory_takes_nothing_for_dram)
{
    struct device device = surveyed(&three_levels, 128 * MIB);
    assert_true((double)device_dram_footprint(&device) > 128 * MIB);
}

TEST(a_survey_without_plateaus_still_passes_the_rise)
{
    const struct machine smooth = {60, {{8 * KIB, 16 * MIB, 400}}, 0.005};
    struct device device = surveyed(&smooth, 2048 * MIB);
    assert_in_range(device.last_cache_bytes, 2 << 20, 32 << 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cpus_levels_stand_out_from_its_tlb_and_its_noise),
        cmocka_unit_test(a_cpu_has_no_level_where_its_curve_has_no_step_or_misses_l1),
        cmocka_unit_test(the_survey_finds_a_last_cache_beyond_l2),
        cmocka_unit_test(a_survey_with_little_memory_takes_nothing_for_dram),
        cmocka_unit_test(a_survey_without_plateaus_still_passes_the_rise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
