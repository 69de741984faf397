/* The closed forms behind tensor copies, cluster copies and table rows. */
#include "kernels/cluster_copy.h"
#include "kernels/row_lottery.h"
#include "kernels/tensor.h"
#include "tests/unit/unit.h"

enum { MOST_PLACES = 1 << 16, DRAWS = 1 << 19 };

TEST(tiles_cover_the_matrix_once)
{
    struct tiling tiling = {.rows = 5, .row_bytes = 48, .tiles_across = 7, .tile_count = 21};
    uint32_t vectors = tile_bytes(tiling) / TENSOR_VECTOR_BYTES;
    bool seen[MOST_PLACES] = {0};
    for (uint32_t i = 0; i < tiling.tile_count * vectors; i++) {
        uint64_t place =
            tile_corner(tiling, i / vectors) + tile_vector_in_matrix(tiling, i % vectors);
        assert_true(place < (uint64_t)tiling.tile_count * vectors && !seen[place]);
        seen[place] = true;
    }
}

TEST(a_swizzle_spreads_a_column_over_all_banks_and_keeps_each_vector_in_its_row)
{
    for (uint32_t row_vectors = 2; row_vectors <= 8; row_vectors *= 2) {
        struct tiling tiling = {8, row_vectors * TENSOR_VECTOR_BYTES, .swizzled = true};
        unsigned bank_groups = 0;
        for (uint32_t row = 0; row < tiling.rows; row++) {
            uint32_t place = tile_vector_in_stage(tiling, row * row_vectors + 1);
            assert_int_equal(place / row_vectors, row);
            bank_groups |= 1U << place % 8;
        }
        assert_int_equal(bank_groups, 0xFF);
    }
}

/* Were a chunk shared, one cluster's load could ride on another's. */
TEST(each_cluster_multicasts_its_own_chunks)
{
    enum { CLUSTERS = 15, BLOCKS = 8 * CLUSTERS };
    struct cluster_copy_shape shape = {CLUSTER_MULTICAST, 8, 14, 1024, 9 * CLUSTERS};
    for (uint32_t block = 0; block < BLOCKS; block++) {
        struct chunk_sequence sequence = chunk_sequence_of(shape, BLOCKS, block, block % 14);
        for (unsigned round = 0; round < 20; round++, chunk_sequence_advance(&sequence))
            assert_true(sequence.chunk < shape.chunk_count &&
                        sequence.chunk % CLUSTERS == block / 8);
    }
}

TEST(every_row_has_one_rank)
{
    static const uint32_t sizes[] = {1, 2, 6, 1000, 10007, MOST_PLACES};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        struct row_lottery lottery = row_lottery_of(sizes[i], 1);
        bool seen[MOST_PLACES] = {0};
        for (uint32_t rank = 0; rank < lottery.rows; rank++) {
            uint32_t row = row_lottery_row(&lottery, rank);
            assert_true(row < lottery.rows && !seen[row]);
            seen[row] = true;
        }
    }
}

TEST(ranks_map_exactly_in_the_largest_table)
{
    struct row_lottery lottery = row_lottery_of(INT32_MAX, 1);
    uint64_t step = row_lottery_row(&lottery, 1);
    for (uint32_t i = 0; i < 10000; i++) {
        uint32_t rank = hash32(i) % lottery.rows;
        assert_int_equal(row_lottery_row(&lottery, rank), rank * step % lottery.rows);
    }
}

/* The share of the draws that the first `ranks` of all rows get under the exact law. */
static double exact_share(uint32_t ranks, uint32_t rows, double skew)
{
    double first = 0;
    double all = 0;
    for (uint32_t rank = 1; rank <= rows; rank++) {
        all += pow(rank, -skew);
        first = rank == ranks ? all : first;
    }
    return first / all;
}

TEST(draws_follow_zipfs_law)
{
    static const double skews[] = {0, 0.5, 0.99, 1, 1.2};
    for (size_t i = 0; i < sizeof skews / sizeof *skews; i++) {
        struct row_lottery lottery = row_lottery_of(100000, skews[i]);
        for (uint32_t ranks = 10; ranks <= lottery.rows; ranks *= 100) {
            unsigned among = 0;
            for (uint32_t draw = 0; draw < DRAWS; draw++)
                among += row_lottery_rank(&lottery, draw) < ranks;
            assert_float_equal((double)among / DRAWS, exact_share(ranks, lottery.rows, skews[i]),
                               0.02);
        }
    }
}

/* With only the precision of a float, the draws would fall on every 128th row or so. */
TEST(the_tail_of_a_huge_table_has_no_gaps)
{
    struct row_lottery lottery = row_lottery_of(INT32_MAX, 1);
    uint64_t residues = 0;
    for (uint32_t draw = 0; draw < DRAWS; draw++) {
        uint32_t rank = row_lottery_rank(&lottery, draw);
        residues |= (uint64_t)(rank > INT32_MAX / 2) << rank % 64;
    }
    assert_true(residues == UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_the_matrix_once),
        cmocka_unit_test(
            a_swizzle_spreads_a_column_over_all_banks_and_keeps_each_vector_in_its_row),
        cmocka_unit_test(each_cluster_multicasts_its_own_chunks),
        cmocka_unit_test(every_row_has_one_rank),
        cmocka_unit_test(ranks_map_exactly_in_the_largest_table),
        cmocka_unit_test(the_tail_of_a_huge_table_has_no_gaps),
        cmocka_unit_test(draws_follow_zipfs_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
