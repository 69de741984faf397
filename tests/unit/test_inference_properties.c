/* What every inference promises on any curve, such as a damaged file may hold. */
#include "reports/analysis/bank_geometry.h"
#include "reports/analysis/geometry.h"
#include "reports/analysis/hierarchy.h"
#include "reports/analysis/rising_fit.h"
#include "reports/analysis/tlb_steps.h"
#include "tests/unit/curves.h"

enum { CURVES = 3000, MAX_POINTS = 60 };

/* A random walk with flat stretches, steps, falls and gaps, and now and then a zero. */
static struct curve random_curve(uint64_t *seed, struct pool *pool)
{
    size_t count = chance_below(seed, MAX_POINTS);
    double *x = pool_alloc(pool, count, sizeof *x);
    double *y = pool_alloc(pool, count, sizeof *y);
    double noise = 0.002 * pow(chance_below(seed, 4), 3);
    double level = 100;
    for (size_t i = 0; i < count; i++) {
        x[i] = i ? ceil(x[i - 1] * exp(pow(noise_uniform(seed), 3))) + 1 : chance_below(seed, 64);
        if (chance_below(seed, 8) == 0)
            level *= exp(noise_uniform(seed) - 0.1);
        y[i] = chance_below(seed, 500) ? level * exp(noise * noise_normal(seed)) : 0;
    }
    return (struct curve){x, y, count};
}

static void assert_value_or_reason(struct inference inference)
{
    struct estimate found = inference.estimate;
    if (inference.reason)
        assert_true(isnan(found.value));
    else
        assert_true(isfinite(found.high) && found.low <= found.value && found.value <= found.high);
}

TEST(an_inference_gives_a_value_within_its_bracket_or_a_reason)
{
    uint64_t seed = 1;
    for (int i = 0; i < CURVES; i++) {
        struct pool pool = {0};
        struct curve curve = random_curve(&seed, &pool);
        struct hierarchy hierarchy = hierarchy_find(curve, true, &pool);
        assert_value_or_reason(hierarchy.l2_near_capacity);
        for (size_t level = 0; level < HIERARCHY_MAX_CACHES; level++) {
            assert_value_or_reason(hierarchy.caches[level].capacity);
            assert_value_or_reason(hierarchy.caches[level].latency);
            assert_value_or_reason(geometry_capacity(curve, level, &pool));
            assert_value_or_reason(geometry_level(curve, level, &pool));
        }
        struct tlb_steps steps = tlb_steps_find(curve, &pool);
        for (size_t level = 0; level < TLB_LEVELS; level++) {
            assert_value_or_reason(steps.levels[level].reach);
            assert_value_or_reason(steps.levels[level].miss_latency);
        }
        assert_value_or_reason(geometry_line(curve));
        assert_value_or_reason(geometry_fetch(curve));
        assert_value_or_reason(geometry_sector(curve));
        assert_value_or_reason(bank_geometry_find(curve).count);
        assert_value_or_reason(curve_reaches(curve, curve_max(curve) / 2));
        assert_value_or_reason(curve_knee(curve, curve, curve_max(curve)));
        pool_free(&pool);
    }
}

TEST(the_rising_fit_never_falls_and_keeps_a_rising_curve)
{
    uint64_t seed = 2;
    for (int i = 0; i < CURVES; i++) {
        struct pool pool = {0};
        struct curve fit = rising_fit(random_curve(&seed, &pool), &pool);
        struct curve again = rising_fit(fit, &pool);
        for (size_t j = 0; j < fit.count; j++)
            assert_true(again.y[j] == fit.y[j] && (j == 0 || fit.y[j] >= fit.y[j - 1]));
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inference_gives_a_value_within_its_bracket_or_a_reason),
        cmocka_unit_test(the_rising_fit_never_falls_and_keeps_a_rising_curve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
