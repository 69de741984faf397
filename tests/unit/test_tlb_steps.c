/* The reach of TLBs and the cost of their misses, on simulated cards and on the recorded runs. */
#include "bench/workloads/global/sweeps.h"
#include "reports/analysis/tlb_steps.h"
#include "tests/unit/curves.h"

enum { TRIALS = 500 };

static const char *const presets[] = {TLB_SPANS_QUICK, TLB_SPANS_DEFAULT, TLB_SPANS_THOROUGH};

/* The scatter of the recorded curves. */
static const double usual_noise = 0.001;

struct card {
    double hit;
    struct {
        double reach, miss;
    } tlbs[TLB_LEVELS];
};

static double latency_of(const void *simulated, double span)
{
    const struct card *card = simulated;
    double latency = card->hit;
    for (size_t i = 0; i < TLB_LEVELS; i++)
        latency += card->tlbs[i].miss * fmax(0, 1 - card->tlbs[i].reach / span);
    return latency;
}

static struct tlb_steps steps_of(const struct card *card, const char *spans, double free_bytes,
                                 double noise, uint64_t seed, struct pool *pool)
{
    return tlb_steps_find(
        simulate((struct simulation){spans, .max_x = free_bytes, .truth = latency_of, .card = card,
                                     .noise = noise, .seed = seed},
                 pool),
        pool);
}

static bool is_within(struct inference inference, double truth, double factor)
{
    return fabs(log(inference.estimate.value / truth)) <= log(factor);
}

TEST(a_low_step_is_found_at_every_preset)
{
    static const struct card cards[] = {{280, {{256 * MIB, 10}, {64 * GIB, 290}}},
                                        {200, {{32 * MIB, 9}, {8 * GIB, 150}}},
                                        {250, {{16 * MIB, 50}}},
                                        {220, {{1 * GIB, 100}}}};
    for (size_t i = 0; i < COUNT_OF(cards) * COUNT_OF(presets); i++) {
        const struct card *card = &cards[i / COUNT_OF(presets)];
        unsigned found = 0;
        for (uint64_t seed = 0; seed < TRIALS; seed++) {
            struct pool pool = {0};
            struct tlb_step step =
                steps_of(card, presets[i % COUNT_OF(presets)], 139 * GIB, usual_noise, seed, &pool)
                    .levels[0];
            if (!step.reach.reason) {
                assert_near(step.reach, card->tlbs[0].reach, 0.75, 1.34);
                assert_near(step.miss_latency, card->tlbs[0].miss, 0.85, 1.15);
            }
            found += step.reach.estimate.value == card->tlbs[0].reach;
            pool_free(&pool);
        }
        print_message("card %zu, preset %zu: exact in %u of %d\n", i / COUNT_OF(presets),
                      i % COUNT_OF(presets), found, TRIALS);
        assert_true(found >= 0.99 * TRIALS);
    }
}

TEST(a_reach_between_the_spans_is_placed_by_the_shape)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct pool pool = {0};
        struct card card = {280, {{32 * MIB * exp2(4.0 * (double)seed / TRIALS), 30}}};
        struct tlb_steps steps = steps_of(&card, TLB_SPANS_QUICK, 0, usual_noise, seed, &pool);
        assert_near(steps.levels[0].reach, card.tlbs[0].reach, 0.74, 1.35);
        assert_true(isnan(steps.levels[1].reach.estimate.value));
        pool_free(&pool);
    }
}

TEST(the_next_step_is_found_where_the_span_reaches_it)
{
    const struct card card = {280, {{256 * MIB, 10}, {64 * GIB, 290}}};
    unsigned reaches = 0;
    unsigned costs = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct pool pool = {0};
        struct tlb_step next =
            steps_of(&card, TLB_SPANS_THOROUGH ",139G", 139 * GIB, usual_noise, seed, &pool)
                .levels[1];
        costs += is_within(next.reach, 64 * GIB, 1) && is_within(next.miss_latency, 290, 1.05);
        next = steps_of(&card, TLB_SPANS_THOROUGH ",78G", 78 * GIB, usual_noise, seed, &pool)
                   .levels[1];
        reaches += is_within(next.reach, 64 * GIB, 1);
        assert_true(isnan(next.miss_latency.estimate.value));
        next = steps_of(&card, TLB_SPANS_THOROUGH, 64 * GIB, usual_noise, seed, &pool).levels[1];
        assert_true(isnan(next.reach.estimate.value));
        pool_free(&pool);
    }
    assert_true(reaches >= 0.99 * TRIALS && costs >= 0.99 * TRIALS);
}

TEST(a_next_step_that_rises_sooner_than_the_model_is_still_found)
{
    static const double mib[] = {2,    8,    64,    128,   256,   512,   1024,
                                 2048, 4096, 16384, 32768, 65536, 73728, 131072};
    static const double y[] = {283, 283,   283, 283, 283, 288, 290.5,
                               292, 292.5, 293, 293, 293, 341, 441};
    double x[COUNT_OF(mib)];
    for (size_t i = 0; i < COUNT_OF(mib); i++)
        x[i] = mib[i] * MIB;
    struct pool pool = {0};
    struct tlb_step next = tlb_steps_find((struct curve){x, y, COUNT_OF(x)}, &pool).levels[1];
    assert_exactly(next.reach, 64 * GIB);
    assert_near(next.miss_latency, 300, 0.95, 1.05);
    assert_true(next.miss_latency.estimate.low < 150 && next.miss_latency.estimate.high > 400);
    pool_free(&pool);
}

static double cliff_at_64_gib(const void *card, double span)
{
    return latency_of(card, span) + (span > 64 * GIB ? 150 : 0);
}

TEST(a_cliff_gives_the_reach_but_no_cost)
{
    struct pool pool = {0};
    struct simulation simulation = {
        TLB_SPANS_THOROUGH, .max_x = 144 * GIB, .truth = cliff_at_64_gib,
        .card = &(struct card){280, {{256 * MIB, 10}}}, .noise = usual_noise};
    struct tlb_step next = tlb_steps_find(simulate(simulation, &pool), &pool).levels[1];
    assert_exactly(next.reach, 64 * GIB);
    assert_absent(next.miss_latency, "shape");
    pool_free(&pool);
}

TEST(flat_and_noisy_curves_have_no_reach)
{
    static const double noises[] = {0, 0.001, 0.003, 0.01, 0.05};
    for (uint64_t seed = 0; seed < 10 * TRIALS; seed++) {
        struct pool pool = {0};
        struct tlb_step step =
            steps_of(&(struct card){.hit = 280}, presets[seed % COUNT_OF(presets)], 24 * GIB,
                     noises[seed % COUNT_OF(noises)], seed, &pool)
                .levels[0];
        assert_absent(step.reach, seed % COUNT_OF(noises) ? "" : "no step up to");
        assert_absent(step.miss_latency, "");
        pool_free(&pool);
    }
}

TEST(a_step_that_noise_blurs_is_never_misplaced)
{
    const struct card card = {280, {{256 * MIB, 10}, {64 * GIB, 290}}};
    static const double noises[] = {0.002, 0.003, 0.005, 0.01, 0.03};
    for (uint64_t seed = 0; seed < 10 * TRIALS; seed++) {
        struct pool pool = {0};
        struct inference reach = steps_of(&card, presets[seed % COUNT_OF(presets)], 139 * GIB,
                                          noises[seed % COUNT_OF(noises)], seed, &pool)
                                     .levels[0]
                                     .reach;
        if (!reach.reason)
            assert_near(reach, 256 * MIB, 0.5, 1.6);
        pool_free(&pool);
    }
}

TEST(a_sweep_that_cannot_show_the_first_step_gives_no_reach)
{
    struct pool pool = {0};
    const struct card card = {280, {{32 * MIB, 10}, {64 * GIB, 290}}};
    assert_absent(steps_of(&card, "1G..128G", 0, 0, 0, &pool).levels[0].reach, "starts too high");
    assert_absent(steps_of(&card, "1M,4M,16M,256M,1G,2G,4G", 0, 0, 0, &pool).levels[0].reach,
                  "too far apart");
    assert_absent(steps_of(&card, "2M", 0, 0, 0, &pool).levels[0].reach, "no step");
    assert_absent(tlb_steps_find((struct curve){0}, &pool).levels[1].reach, "no usable points");
    pool_free(&pool);
}

TEST(the_recorded_runs_reach_256_mib)
{
    static const char *const paths[] = {RECORDED_RUNS};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct result run = recorded_run(paths[i], &pool);
        struct tlb_steps steps =
            tlb_steps_find(recorded_curve(&run, "global.tlb", NULL, &pool), &pool);
        assert_exactly(steps.levels[0].reach, 256 * MIB);
        assert_near(steps.levels[0].miss_latency, 10, 0.95, 1.06);
        assert_absent(steps.levels[1].reach, "no step up to 4 GiB");
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_low_step_is_found_at_every_preset),
        cmocka_unit_test(a_reach_between_the_spans_is_placed_by_the_shape),
        cmocka_unit_test(the_next_step_is_found_where_the_span_reaches_it),
        cmocka_unit_test(a_next_step_that_rises_sooner_than_the_model_is_still_found),
        cmocka_unit_test(a_cliff_gives_the_reach_but_no_cost),
        cmocka_unit_test(flat_and_noisy_curves_have_no_reach),
        cmocka_unit_test(a_step_that_noise_blurs_is_never_misplaced),
        cmocka_unit_test(a_sweep_that_cannot_show_the_first_step_gives_no_reach),
        cmocka_unit_test(the_recorded_runs_reach_256_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
