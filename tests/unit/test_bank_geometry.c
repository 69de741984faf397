/* Banks and conflicts, on simulated shared memories and on the recorded runs. */
#include "bench/workloads/shared/bank_sweep.h"
#include "reports/analysis/bank_geometry.h"
#include "tests/unit/curves.h"

enum { LANES = 32 };

struct memory {
    uint64_t banks, width;
    double least_cycles; /* that any request takes */
};

static const struct memory memories[] = {{32, 4, 1}, {32, 4, 2}, {64, 4, 1}, {64, 4, 2},
                                         {32, 8, 1}, {32, 8, 2}, {64, 8, 1}, {64, 8, 2}};

/* A request takes a cycle for each distinct word in its busiest bank. */
static double cost_of(const struct memory *memory, uint64_t (*byte)(uint64_t lane, uint64_t x),
                      double x)
{
    unsigned words_in_bank[64] = {0};
    double cost = memory->least_cycles;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        uint64_t word = byte(lane, (uint64_t)x) / memory->width;
        uint64_t first_reader = 0;
        while (byte(first_reader, (uint64_t)x) / memory->width != word)
            first_reader++;
        if (first_reader == lane)
            cost = fmax(cost, ++words_in_bank[word % memory->banks]);
    }
    return cost;
}

static uint64_t two_bytes(uint64_t lane, uint64_t distance)
{
    return lane % 2 * distance;
}

static uint64_t strided_words(uint64_t lane, uint64_t stride)
{
    return 4 * lane * stride;
}

static double cost_by_distance(const void *memory, double distance)
{
    return cost_of(memory, bank_sweep_byte, distance);
}

static double cost_of_two_bytes(const void *memory, double distance)
{
    return cost_of(memory, two_bytes, distance);
}

static double cost_by_stride(const void *memory, double stride)
{
    return cost_of(memory, strided_words, stride);
}

static struct curve sweep(const char *values, double (*cost)(const void *, double),
                          const struct memory *memory, struct pool *pool)
{
    return simulate((struct simulation){values, true, .truth = cost, .card = memory, .noise = 0.02,
                                        .seed = memory->banks + memory->width},
                    pool);
}

TEST(banks_are_found_in_any_number_and_width_at_every_preset)
{
    static const char *const presets[] = {BANK_DISTANCES_QUICK, BANK_DISTANCES_DEFAULT,
                                          BANK_DISTANCES_THOROUGH};
    struct pool pool = {0};
    for (size_t i = 0; i < COUNT_OF(memories) * COUNT_OF(presets); i++) {
        const struct memory *memory = &memories[i / COUNT_OF(presets)];
        struct bank_geometry found = bank_geometry_find(
            sweep(presets[i % COUNT_OF(presets)], cost_by_distance, memory, &pool));
        assert_exactly(found.count, (double)memory->banks);
        assert_exactly(found.width, (double)memory->width);
    }
    pool_free(&pool);
}

TEST(a_partial_sweep_gives_no_banks)
{
    static const char *const cases[][2] = {{"1..100", "no distance"},
                                           {"1..16,256", "leaves distances out"},
                                           {"1,2,8..256:8", "leaves distances out"},
                                           {"100..140", "leaves distances out"},
                                           {"100..129", "ends within"}};
    struct pool pool = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_absent(
            bank_geometry_find(sweep(cases[i][0], cost_by_distance, memories, &pool)).count,
            cases[i][1]);
    assert_absent(bank_geometry_find((struct curve){0}).width, "no distance");
    pool_free(&pool);
}

TEST(two_way_conflicts_show_the_banks_only_where_they_cost_more)
{
    struct pool pool = {0};
    struct bank_geometry found =
        bank_geometry_find(sweep("1..144", cost_of_two_bytes, &memories[0], &pool));
    assert_exactly(found.count, 32);
    assert_exactly(found.width, 4);
    assert_absent(bank_geometry_find(sweep("1..272", cost_of_two_bytes, &memories[1], &pool)).count,
                  "no distance");
    pool_free(&pool);
}

static struct inference worst_ways_of(struct curve curve, unsigned lanes)
{
    struct conflict_strides strides = bank_geometry_conflict_strides(curve, lanes);
    if (strides.reason)
        return inference_none(strides.reason);
    double ratio = curve_at(curve, strides.worst) / curve_at(curve, strides.reference);
    return (struct inference){.estimate = estimate_exact(ratio * strides.reference_ways, 1)};
}

static struct inference worst_ways(struct curve curve)
{
    return worst_ways_of(curve, LANES);
}

TEST(a_warp_that_is_served_in_parts_conflicts_only_within_each)
{
    double strides[] = {1, 2, 4, 8, 16, 32, 64};
    double by_32[] = {2, 4, 8, 16, 32, 64, 64};
    double by_16[] = {4, 4, 8, 16, 32, 64, 64};
    assert_exactly(worst_ways_of((struct curve){.x = strides, .y = by_32, .count = 7}, 64), 32);
    assert_exactly(worst_ways_of((struct curve){.x = strides, .y = by_16, .count = 7}, 64), 16);
}

TEST(the_worst_conflict_does_not_depend_on_the_cost_of_a_clean_request)
{
    struct pool pool = {0};
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        assert_near(
            worst_ways(sweep("0..4,6,8,16,24,32,33,64", cost_by_stride, &memories[i], &pool)), 32,
            0.9, 1.1);
    assert_absent(worst_ways(sweep("1..16", cost_by_stride, memories, &pool)), "ends before");
    assert_absent(worst_ways(sweep("1,32,64", cost_by_stride, memories, &pool)), "a quarter");
    assert_absent(worst_ways(sweep("1,3,5", cost_by_stride, memories, &pool)), "no stride");
    assert_absent(worst_ways((struct curve){0}), "no stride");
    pool_free(&pool);
}

TEST(the_recorded_runs_have_32_banks_of_4_bytes)
{
    static const char *const paths[] = {RECORDED_RUNS};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct pool pool = {0};
        struct result run = recorded_run(paths[i], &pool);
        struct bank_geometry found =
            bank_geometry_find(recorded_curve(&run, "shared.banks", NULL, &pool));
        assert_exactly(found.count, 32);
        assert_exactly(found.width, 4);
        assert_near(worst_ways(recorded_curve(&run, "shared.conflicts", "width=4", &pool)), 32,
                    0.99, 1.01);
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(banks_are_found_in_any_number_and_width_at_every_preset),
        cmocka_unit_test(a_partial_sweep_gives_no_banks),
        cmocka_unit_test(two_way_conflicts_show_the_banks_only_where_they_cost_more),
        cmocka_unit_test(a_warp_that_is_served_in_parts_conflicts_only_within_each),
        cmocka_unit_test(the_worst_conflict_does_not_depend_on_the_cost_of_a_clean_request),
        cmocka_unit_test(the_recorded_runs_have_32_banks_of_4_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
