/* The levels of the latency curve, on simulated cards and on the recorded runs. */
#include "bench/workloads/global/sweeps.h"
#include "reports/analysis/hierarchy.h"
#include "tests/unit/curves.h"

enum { TRIALS = 200, MAX_RISES = 6 };

static const char *const presets[] = {LATENCY_SIZES_QUICK, LATENCY_SIZES_DEFAULT,
                                      LATENCY_SIZES_THOROUGH};

/* Latency grows by `cycles` between the sizes `from` and `from * width`. With a width of 0 it grows
 * as 1 - from / size, as it does for a TLB or a cache that replaces lines at random. */
struct rise {
    double from, width, cycles;
};

struct card {
    const char *name;
    double l2_bytes;
    const char *plateaus;
    double hit;
    struct rise rises[MAX_RISES];
    double ripple; /* of the latency, either way, from L2's first step to twice its size */
};

#define SINGLE "L1, L2, DRAM"
#define SPLIT "L1, L2 near, L2 far + DRAM, DRAM"

/* clang-format off */
static const struct card cards[] = {
    {"2 MiB", 2 * MIB, SINGLE, 35, {{112 * KIB, 1.3, 170}, {2 * MIB, 1.2, 260}}, 0},
    {"4 MiB", 4 * MIB, SINGLE, 32, {{56 * KIB, 1.3, 160}, {3.9 * MIB, 1.3, 200}}, 0},
    {"6 MiB", 6 * MIB, SINGLE, 30, {{120 * KIB, 1.3, 180}, {6 * MIB, 1.1, 210}}, 0.005},
    {"96 MiB", 96 * MIB, SINGLE, 35,
     {{88 * KIB, 1.6, 240}, {32 * MIB, 0, 10}, {94 * MIB, 1.1, 290}, {104 * MIB, 1.3, 50}}, 0},
    {"72 MiB with a costly TLB", 72 * MIB, SINGLE, 35,
     {{88 * KIB, 1.6, 240}, {8 * MIB, 0, 70}, {72 * MIB, 1.15, 300}}, 0},
    {"40 MiB, split", 40 * MIB, SPLIT, 35,
     {{150 * KIB, 1.4, 170}, {19 * MIB, 1.2, 195}, {38 * MIB, 1.15, 110}, {55 * MIB, 1.15, 35}}, 0.035},
    {"60 MiB, split", 60 * MIB, SPLIT, 30,
     {{210 * KIB, 1.5, 250}, {29 * MIB, 1.25, 220}, {57 * MIB, 1.12, 120}, {105 * MIB, 1.2, 60}}, 0.04},
    {"126 MiB, split", 126 * MIB, SPLIT, 35,
     {{240 * KIB, 1.3, 260}, {60 * MIB, 1.25, 270}, {122 * MIB, 1.15, 200}}, 0.03},
};

/* The third cache is far larger than the L2 that a driver reports, and a TLB's step lies on it. */
static const struct card three_caches = {"three caches", 256 * MIB, "L1, L2, L3, DRAM", 120,
    {{32 * KIB, 1.05, 95}, {4 * MIB, 1.08, 240}, {64 * MIB, 0, 110}, {245 * MIB, 1.1, 320}}, 0};
static const struct card four_caches = {"four caches", 128 * MIB, "L1, L2, L3, L4, DRAM", 60,
    {{16 * KIB, 1.1, 50}, {128 * KIB, 1.2, 110}, {4 * MIB, 1.2, 140}, {128 * MIB, 1.2, 250}}, 0};
/* clang-format on */

static double latency_of(const void *simulated, double bytes)
{
    const struct card *card = simulated;
    double latency = card->hit;
    for (const struct rise *rise = card->rises; rise->from > 0 && rise->from < bytes; rise++)
        latency +=
            rise->cycles * (rise->width > 0 ? fmin(1, log(bytes / rise->from) / log(rise->width))
                                            : 1 - rise->from / bytes);
    if (bytes > card->rises[1].from && bytes < 2 * card->l2_bytes)
        latency *= 1 + card->ripple * sin(2 * M_PI * log(bytes / card->l2_bytes) / log(1.35));
    return latency;
}

static struct hierarchy run_preset(const struct card *card, const char *sizes, double noise,
                                   uint64_t seed, struct pool *pool)
{
    struct device device = {.l2_bytes = (size_t)card->l2_bytes};
    struct simulation simulation = {
        sizes,          .max_x = (double)(latency_sweep_end_bytes(&device) - 1),
        .bisect = true, .truth = latency_of,
        .card = card,   .noise = noise,
        .seed = seed};
    return hierarchy_find(simulate(simulation, pool), true, pool);
}

static struct hierarchy run_own_sizes(const struct card *card, const char *sizes, struct pool *pool)
{
    return hierarchy_find(
        simulate((struct simulation){sizes, .truth = latency_of, .card = card, .noise = 0.003},
                 pool),
        false, pool);
}

static const char *plateaus_of(const struct hierarchy *hierarchy, struct pool *pool)
{
    const char *names = "";
    for (size_t i = 0; i < hierarchy->plateau_count; i++)
        names = pool_printf(pool, "%s%s%s", names, i ? ", " : "", hierarchy->plateaus[i].name);
    return names;
}

static void assert_capacity(struct inference capacity, double truth)
{
    assert_near(capacity, truth, 1 - HIERARCHY_ACCURACY, 1 + HIERARCHY_ACCURACY);
}

static void assert_soft(struct inference capacity, double truth)
{
    assert_non_null(capacity.remark);
    assert_true(capacity.estimate.low <= truth && truth <= capacity.estimate.high);
}

/* In how many trials L2 is found. Whatever is found must be right. */
static unsigned count_l2_found(const struct card *card, const char *sizes, double noise,
                               unsigned trials)
{
    unsigned found = 0;
    for (uint64_t seed = 0; seed < trials; seed++) {
        struct pool pool = {0};
        struct hierarchy hierarchy = run_preset(card, sizes, noise, seed, &pool);
        assert_capacity(hierarchy.caches[0].capacity, card->rises[0].from);
        assert_absent(hierarchy.caches[2].capacity, "");
        if (!hierarchy.caches[1].capacity.reason) {
            found++;
            assert_capacity(hierarchy.caches[1].capacity, card->l2_bytes);
            assert_string_equal(plateaus_of(&hierarchy, &pool), card->plateaus);
            if (strcmp(card->plateaus, SPLIT) == 0)
                assert_capacity(hierarchy.l2_near_capacity, card->l2_bytes / 2);
            else
                assert_absent(hierarchy.l2_near_capacity, "single plateau");
        }
        pool_free(&pool);
    }
    return found;
}

TEST(l2_is_found_at_every_presets_points)
{
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        for (size_t preset = 0; preset < COUNT_OF(presets); preset++) {
            unsigned found = count_l2_found(&cards[i], presets[preset], 0.003, TRIALS);
            if (found < 0.99 * TRIALS)
                fail_msg("%s at %s: found in %u of %d", cards[i].name, presets[preset], found,
                         TRIALS);
        }
    }
}

TEST(more_noise_may_hide_l2_but_never_makes_it_wrong)
{
    for (size_t i = 0; i < COUNT_OF(cards); i++)
        assert_true(count_l2_found(&cards[i], LATENCY_SIZES_QUICK, 0.01, TRIALS) > TRIALS / 2);
}

TEST(caches_past_l2_are_named_and_sized)
{
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct pool pool = {0};
        const char *sizes = presets[seed % COUNT_OF(presets)];
        struct hierarchy found = run_preset(&three_caches, sizes, 0.003, seed, &pool);
        assert_string_equal(plateaus_of(&found, &pool), three_caches.plateaus);
        assert_capacity(found.caches[1].capacity, 4 * MIB);
        assert_capacity(found.caches[2].capacity, 256 * MIB);
        assert_near(found.caches[2].latency, 455, 0.98, 1.02);
        assert_absent(found.caches[3].capacity, "no cache beyond L3");

        found = run_preset(&four_caches, sizes, 0.003, seed, &pool);
        assert_string_equal(plateaus_of(&found, &pool), four_caches.plateaus);
        for (size_t i = 0; i < HIERARCHY_MAX_CACHES; i++)
            assert_capacity(found.caches[i].capacity, four_caches.rises[i].from);
        assert_near(found.caches[3].latency, 360, 0.98, 1.02);
        pool_free(&pool);
    }
}

TEST(a_tlb_step_in_dram_makes_no_l3)
{
    struct pool pool = {0};
    struct card card = cards[2];
    card.rises[2] = (struct rise){128 * MIB, 0, 160};
    struct hierarchy found = run_own_sizes(&card, "1K..16G:8", &pool);
    assert_capacity(found.caches[1].capacity, card.l2_bytes);
    assert_absent(found.caches[2].capacity, "no cache beyond L2");
    pool_free(&pool);
}

TEST(an_l2_that_replaces_at_random_is_one_level)
{
    const struct card card = {
        "random", 4 * MIB, SINGLE, 30, {{64 * KIB, 1.3, 160}, {4 * MIB, 0, 230}}, 0};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct pool pool = {0};
        struct hierarchy found =
            run_preset(&card, presets[seed % COUNT_OF(presets)], 0.003, seed, &pool);
        assert_near(found.caches[1].capacity, 4 * MIB, 1, 1.3);
        assert_soft(found.caches[1].capacity, 4 * MIB);
        assert_string_equal(plateaus_of(&found, &pool), SINGLE);
        pool_free(&pool);
    }
}

TEST(a_soft_step_has_a_bracket_that_holds_the_size)
{
    /* The first cache fills near the start of its step, and the second past the middle. */
    /* clang-format off */
    static const struct card soft_cards[] = {
        {"late", 8 * MIB, SINGLE, 130,
         {{16 * KIB, 1.05, 135}, {5 * MIB, 2.1, 45}, {10.5 * MIB, 2.1, 230}, {80 * MIB, 0, 90}}, 0},
        {"early", 8 * MIB, SINGLE, 130,
         {{16 * KIB, 1.05, 125}, {3.5 * MIB, 1.6, 35}, {5.5 * MIB, 1.9, 295}, {80 * MIB, 0, 100}}, 0}};
    /* clang-format on */
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct pool pool = {0};
        const char *sizes = presets[seed % COUNT_OF(presets)];
        for (size_t i = 0; i < COUNT_OF(soft_cards); i++)
            assert_soft(run_preset(&soft_cards[i], sizes, 0.003, seed, &pool).caches[1].capacity,
                        soft_cards[i].l2_bytes);
        const struct card *sharp = &cards[seed % COUNT_OF(cards)];
        assert_null(run_preset(sharp, sizes, 0.003, seed, &pool).caches[1].capacity.remark);
        pool_free(&pool);
    }
}

TEST(a_coarse_sweep_gives_no_size_wherever_its_points_fall)
{
    enum { POINTS = 44, SHIFTS = 20 };
    for (size_t i = 0; i < COUNT_OF(cards) * SHIFTS; i++) {
        struct pool pool = {0};
        double x[POINTS];
        double y[POINTS];
        for (size_t point = 0; point < POINTS; point++) {
            x[point] = KIB * pow(1.375, (double)point + (double)(i % SHIFTS) / SHIFTS);
            y[point] = latency_of(&cards[i / SHIFTS], x[point]);
        }
        struct hierarchy found = hierarchy_find((struct curve){x, y, POINTS}, true, &pool);
        for (size_t cache = 0; cache < HIERARCHY_MAX_CACHES; cache++)
            assert_absent(found.caches[cache].capacity, "too far apart");
        pool_free(&pool);
    }
}

TEST(a_split_l2_with_an_unclear_second_plateau_is_never_halved)
{
    /* The second step is too low or too gentle, or the plateau before it slopes. */
    static const struct rise variants[][2] = {{{100 * MIB, 1.1, 60}},
                                              {{100 * MIB, 2.5, 150}},
                                              {{60 * MIB, 1.6, 110}, {100 * MIB, 1.1, 150}}};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        struct card card = {
            "unclear", 100 * MIB, SPLIT, 35, {{240 * KIB, 1.3, 250}, {48 * MIB, 1.2, 230}}, 0};
        memcpy(card.rises + 2, variants[i], sizeof variants[i]);
        for (size_t preset = 0; preset < COUNT_OF(presets); preset++)
            count_l2_found(&card, presets[preset], 0.003, TRIALS / 4);
    }
}

TEST(one_slow_point_changes_nothing)
{
    const struct card *card = &cards[6];
    struct pool pool = {0};
    struct curve curve = simulate(
        (struct simulation){"1K..1G:8", .truth = latency_of, .card = card, .noise = 0.003}, &pool);
    for (size_t i = 0; i < curve.count; i++) {
        double *y =
            memcpy(pool_alloc(&pool, curve.count, sizeof *y), curve.y, curve.count * sizeof *y);
        y[i] *= 1.5;
        struct hierarchy found =
            hierarchy_find((struct curve){curve.x, y, curve.count}, true, &pool);
        assert_capacity(found.caches[1].capacity, card->l2_bytes);
    }
    pool_free(&pool);
}

TEST(a_partial_or_coarse_sweep_gives_no_wrong_level)
{
    static const struct {
        size_t card;
        const char *sizes, *reason;
    } cases[] = {{6, "1M..1G:8", "starts too high"},
                 {6, "1K..16M:8", "no step up to 16 MiB"},
                 {6, "1K..36M:8", "ends on a slope"},
                 {6, "1K..1G", "too far apart"},
                 {6, "1K..32M:8,64M..1G", "too far apart"},
                 {2, "1K..16M:8", "ends too soon"},
                 {2, "1K", "no plateau"}};
    struct pool pool = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_absent(
            run_own_sizes(&cards[cases[i].card], cases[i].sizes, &pool).caches[1].capacity,
            cases[i].reason);
    struct hierarchy found = run_own_sizes(&three_caches, "1K..64M:8", &pool);
    assert_string_equal(plateaus_of(&found, &pool), "L1, L2, beyond L2");
    found = run_own_sizes(&three_caches, "1K..16K,8M..2G:8", &pool);
    assert_absent(found.caches[1].capacity, "could hide a plateau");
    assert_string_equal(plateaus_of(&found, &pool), "L1");
    assert_absent(hierarchy_find((struct curve){0}, true, &pool).caches[0].capacity, "no plateau");
    pool_free(&pool);
}

TEST(the_recorded_runs_have_a_split_l2_of_the_drivers_size)
{
    static const char *const paths[] = {RECORDED_RUNS};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct result run = recorded_run(paths[i], &pool);
        struct hierarchy found =
            hierarchy_find(recorded_curve(&run, "global.latency", NULL, &pool), true, &pool);
        double l2_bytes = fact_number(run.device, "l2_bytes");
        assert_string_equal(plateaus_of(&found, &pool), SPLIT);
        assert_exactly(found.caches[0].capacity, 240 * KIB);
        assert_near(found.caches[1].capacity, l2_bytes, 0.95, 1.05);
        assert_near(found.l2_near_capacity, l2_bytes / 2, 0.9, 1.05);
        assert_true(!found.caches[1].capacity.remark && !found.l2_near_capacity.remark);
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(l2_is_found_at_every_presets_points),
        cmocka_unit_test(more_noise_may_hide_l2_but_never_makes_it_wrong),
        cmocka_unit_test(caches_past_l2_are_named_and_sized),
        cmocka_unit_test(a_tlb_step_in_dram_makes_no_l3),
        cmocka_unit_test(an_l2_that_replaces_at_random_is_one_level),
        cmocka_unit_test(a_soft_step_has_a_bracket_that_holds_the_size),
        cmocka_unit_test(a_coarse_sweep_gives_no_size_wherever_its_points_fall),
        cmocka_unit_test(a_split_l2_with_an_unclear_second_plateau_is_never_halved),
        cmocka_unit_test(one_slow_point_changes_nothing),
        cmocka_unit_test(a_partial_or_coarse_sweep_gives_no_wrong_level),
        cmocka_unit_test(the_recorded_runs_have_a_split_l2_of_the_drivers_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
