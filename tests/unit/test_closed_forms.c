/* The formulas that verification rests on, against plain loops. */
#include "kernels/chain.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

TEST(data_from_further_on_has_the_same_sums)
{
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 2000; round++) {
        struct data data = data_random(round);
        uint64_t skipped = 6 * (uint64_t)chance_below(&seed, UINT32_MAX);
        uint64_t start = 2 * (uint64_t)chance_below(&seed, 1 << 30);
        struct data later = data_from(data, skipped);
        assert_int_equal(data_word(later, start) + data_word(later, start + 1),
                         data_sum(data, skipped + start, 2));
    }
}

TEST(a_sum_is_the_sum_of_its_words_even_past_32_bits)
{
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 2000; round++) {
        struct data data = round % 2 ? data_random(round) : data_ramp(round);
        uint64_t start = ((uint64_t)chance_below(&seed, 9) << 32) + 2 * chance_below(&seed, 500);
        start -= start > 1000 ? 1000 : 0;
        uint64_t count = 2 * chance_below(&seed, 500);
        uint32_t sum = 0;
        for (uint64_t i = 0; i < count; i++)
            sum += data_word(data, start + i);
        assert_int_equal(data_sum(data, start, count), sum);
    }
}

TEST(a_huge_sum_is_the_sum_of_its_parts)
{
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 2000; round++) {
        struct data data = data_random(round);
        uint64_t left = 6 * (uint64_t)chance_below(&seed, UINT32_MAX);
        uint64_t right = 6 * (uint64_t)chance_below(&seed, UINT32_MAX);
        assert_int_equal(data_sum(data, 0, left + right),
                         (uint32_t)(data_sum(data, 0, left) + data_sum(data, left, right)));
    }
}

TEST(a_ring_sum_laps)
{
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 1000; round++) {
        struct data data = data_random(round);
        uint64_t ring = 2 + 2 * chance_below(&seed, 100);
        uint64_t start = 2 * chance_below(&seed, 1000);
        uint64_t count = 2 * chance_below(&seed, 1000);
        uint32_t sum = 0;
        for (uint64_t i = 0; i < count; i++)
            sum += data_word(data, (start + i) % ring);
        assert_int_equal(data_ring_sum(data, ring, start, count), sum);
    }
}

static void check_one_cycle(const struct chain *chain)
{
    bool *seen = calloc(chain->nodes, sizeof *seen);
    for (uint32_t position = 0; position < chain->nodes; position++) {
        uint64_t offset = chain_offset(chain, position);
        uint64_t cell = offset / chain->stride_bytes;
        assert_true(cell < chain->nodes && !seen[cell]);
        assert_true(!chain->in_order || cell == position);
        assert_int_equal(offset % 8, 0);
        seen[cell] = true;
    }
    assert_int_equal(chain_offset(chain, chain->nodes), chain_offset(chain, 0));
    free(seen);
}

TEST(a_chain_visits_every_cell_once_and_closes)
{
    uint64_t seed = 4;
    for (uint32_t round = 0; round < 400; round++)
        check_one_cycle(
            &(struct chain){.nodes = round < 300 ? round + 1 : 1 + chance_below(&seed, 20000),
                            .stride_bytes = (uint64_t)128 << chance_below(&seed, 27),
                            .offset_bytes = 8 * chance_below(&seed, 4),
                            .jitter_bytes = 32 * chance_below(&seed, 2),
                            .in_order = round % 7 == 0,
                            .key = hash32(round)});
    check_one_cycle(&(struct chain){.nodes = (1 << 20) + 3, .stride_bytes = 128, .key = 5});
}

TEST(a_shuffled_chain_seldom_repeats_a_stride)
{
    for (uint32_t nodes = 1000; nodes < 300000; nodes *= 4) {
        uint32_t repeats = 0;
        for (uint32_t i = 2; i < nodes; i++)
            repeats += permute(i, nodes, nodes) + permute(i - 2, nodes, nodes) ==
                       2 * permute(i - 1, nodes, nodes);
        assert_true(repeats < nodes / 50);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_from_further_on_has_the_same_sums),
        cmocka_unit_test(a_sum_is_the_sum_of_its_words_even_past_32_bits),
        cmocka_unit_test(a_huge_sum_is_the_sum_of_its_parts),
        cmocka_unit_test(a_ring_sum_laps),
        cmocka_unit_test(a_chain_visits_every_cell_once_and_closes),
        cmocka_unit_test(a_shuffled_chain_seldom_repeats_a_stride),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
