/* Capacities, lines and sectors, on simulated caches and on the recorded runs. */
#include "kernels/data.h"
#include "reports/analysis/geometry.h"
#include "tests/unit/curves.h"

enum { SEEDS = 200, MAX_POINTS = 8 };

struct cache {
    double capacity, hit, miss;
    double full_at; /* every load misses from this many times the capacity on */
    double drift;   /* the share by which hits slow down on the way to the capacity */
};

static double latency_of(const void *card, double bytes)
{
    const struct cache *cache = card;
    double fill = bytes / cache->capacity;
    double misses = fmin(1, fmax(0, (fill - 1) / (cache->full_at - 1)));
    return cache->hit * (1 + cache->drift * fmin(fill, 1)) + misses * (cache->miss - cache->hit);
}

static struct curve sweep(const char *values, bool bisect, const struct cache *cache, uint32_t seed,
                          struct pool *pool)
{
    return simulate((struct simulation){values, .bisect = bisect, .truth = latency_of,
                                        .card = cache, .noise = 0.002, .seed = seed},
                    pool);
}

TEST(a_capacity_is_the_last_point_that_all_hits)
{
    static const struct cache shapes[] = {
        {0, 32, 280, 1.33, 0}, {0, 28, 98, 1.25, 0}, {0, 33, 206, 1.4, 0.06}, {0, 88, 324, 2, 0}};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        struct pool pool = {0};
        struct cache cache = shapes[seed % COUNT_OF(shapes)];
        cache.capacity = 8 * KIB * exp2(5.0 * seed / SEEDS);
        struct curve curve = sweep("1K..4M", true, &cache, seed, &pool);
        struct inference found = geometry_capacity(curve, 0, &pool);
        assert_near(found, cache.capacity, 0.96, 1.015);
        assert_true(curve_at(curve, found.estimate.value) < 1.04 * (1 + cache.drift) * cache.hit);
        assert_true(found.estimate.low == found.estimate.value);
        assert_true(found.estimate.high <= 1.04 * found.estimate.value);
        assert_near(geometry_level(curve, 1, &pool), cache.miss, 0.98, 1.02);
        assert_absent(geometry_capacity(curve, 1, &pool), "no step up to 4 MiB");
        pool_free(&pool);
    }
}

TEST(a_sweep_that_cannot_show_a_capacity_gives_none)
{
    struct pool pool = {0};
    const struct cache cache = {240 * KIB, 32, 280, 1.33, 0};
    static const char *const cases[][2] = {{"1K..4M", "too far apart"},
                                           {"1K..128K", "no step up to 128 KiB"},
                                           {"1K..288K:8", "ends on a slope"},
                                           {"256K..4M:8", "too little of the first plateau"},
                                           {"1K", "no plateau"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_absent(geometry_capacity(sweep(cases[i][0], false, &cache, 1, &pool), 0, &pool),
                      cases[i][1]);
    assert_absent(geometry_capacity((struct curve){0}, 0, &pool), "no plateau");
    assert_absent(geometry_level((struct curve){(double[]){0, 1}, (double[]){0, 0}, 2}, 1, &pool),
                  "no plateau");
    pool_free(&pool);
}

struct drawn {
    double x[MAX_POINTS], y[MAX_POINTS];
};

static double uniform(uint32_t seed, size_t index)
{
    return hash32(hash32(seed) + (uint32_t)index) / 0x1p32;
}

static struct curve doubling(struct drawn *drawn, double (*latency)(double x, double size),
                             double size, uint32_t seed)
{
    for (size_t i = 0; i < MAX_POINTS; i++) {
        drawn->x[i] = 8 * exp2((double)i);
        drawn->y[i] = latency(drawn->x[i], size) * (1 + 0.06 * (uniform(seed, i) - 0.5));
    }
    return (struct curve){drawn->x, drawn->y, MAX_POINTS};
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

/* Latencies at spans of 8 to 256 B, where L1 fetches 32 B and L2 64 B. */
static struct inference sector_of(double first_hit, double second_hit, double l2, double dram)
{
    static const double spans[] = {8, 16, 32, 64, 128, 256};
    double latencies[] = {first_hit, second_hit, l2, dram, dram, dram};
    return geometry_sector((struct curve){spans, latencies, COUNT_OF(spans)});
}

TEST(uneven_hits_are_no_sector)
{
    assert_near(sector_of(12, 16, 140, 330), 32, 1, 1);
    assert_near(sector_of(16, 12, 140, 330), 32, 1, 1);
    assert_absent(sector_of(10, 18, 140, 330), "a small step");
}

TEST(a_sector_need_not_be_the_largest_step)
{
    assert_near(sector_of(60, 60, 105, 350), 32, 1, 1);
    assert_absent(sector_of(60, 60, 85, 480), "a small step");
}

TEST(the_recorded_capacities_still_all_hit)
{
    static const char *const paths[] = {RECORDED_RUNS};
    static const struct {
        const char *probe, *selector;
        size_t index;
        double least_kib, most_kib;
    } capacities[] = {{"global.latency", NULL, 0, 240, 240},
                      {"texture.latency", NULL, 0, 240, 240},
                      {"constant.latency", NULL, 0, 2, 2},
                      {"global.carveout", "carveout=50", 0, 116, 116},
                      {"global.carveout", "carveout=100", 0, 20, 21},
                      {"instruction.fetch", NULL, 0, 30, 30},
                      {"instruction.fetch", NULL, 1, 110, 110}};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct result run = recorded_run(paths[i], &pool);
        for (size_t j = 0; j < COUNT_OF(capacities); j++) {
            struct inference found = geometry_capacity(
                recorded_curve(&run, capacities[j].probe, capacities[j].selector, &pool),
                capacities[j].index, &pool);
            assert_near(found, KIB, capacities[j].least_kib, capacities[j].most_kib);
            assert_true(found.estimate.high > found.estimate.value &&
                        found.estimate.high < 1.07 * found.estimate.value);
        }
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capacity_is_the_last_point_that_all_hits),
        cmocka_unit_test(a_sweep_that_cannot_show_a_capacity_gives_none),
        cmocka_unit_test(lines_and_sectors_are_found_at_any_size),
        cmocka_unit_test(uneven_hits_are_no_sector),
        cmocka_unit_test(a_sector_need_not_be_the_largest_step),
        cmocka_unit_test(the_recorded_capacities_still_all_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
