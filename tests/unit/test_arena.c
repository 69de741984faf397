#include "harness/measure/arena.h"
#include "tests/double/double.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#define MIB ((size_t)1 << 20)

static struct arena arena_with(size_t free_bytes, size_t max_bytes)
{
    struct arena arena;
    struct device device = {.sm_count = 4, .threads_per_sm = 2048, .free_bytes = free_bytes};
    arena_start(&arena, &device, max_bytes, 16 * MIB);
    return arena;
}

TEST(memory_is_allocated_at_its_first_use_and_only_once)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_int_equal(double_resources(), 0);
    void *first = arena_take(&arena, MEMORY_DEVICE, 1);
    arena_reset(&arena);
    assert_ptr_equal(arena_take(&arena, MEMORY_DEVICE, 100 * MIB), first);
    assert_int_equal(double_resources(), 1);
    arena_stop(&arena);
    assert_int_equal(double_resources(), 0);
}

TEST(an_oversized_buffer_lasts_for_one_point)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_non_null(arena_take(&arena, MEMORY_PINNED, 1));
    assert_non_null(arena_take(&arena, MEMORY_PINNED, 32 * MIB));
    assert_int_equal(double_resources(), 2);
    arena_reset(&arena);
    assert_int_equal(double_resources(), 1);
    arena_stop(&arena);
}

TEST(buffers_are_aligned_apart_and_within_the_users_limit)
{
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        size_t limit = (1 + chance_below(&seed, 200)) * MIB;
        struct arena arena = arena_with(1024 * MIB, limit);
        uintptr_t starts[20];
        size_t sizes[20];
        size_t total = 0;
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            sizes[i] = 1 + (chance_below(&seed, 64 * MIB) >> chance_below(&seed, 12));
            bool promised = sizes[i] <= arena_room(&arena, MEMORY_DEVICE);
            starts[i] = (uintptr_t)arena_take(&arena, MEMORY_DEVICE, sizes[i]);
            assert_true(starts[i] || !promised);
            assert_int_equal(starts[i] % 4096, 0);
            sizes[i] = starts[i] ? sizes[i] : 0;
            total += sizes[i];
            for (size_t j = 0; j < i; j++)
                assert_true(starts[j] + sizes[j] <= starts[i] || starts[i] + sizes[i] <= starts[j]);
        }
        assert_true(total <= limit);
        arena_stop(&arena);
        assert_int_equal(double_resources(), 0);
    }
}

TEST(a_refused_region_shrinks)
{
    setenv("DOUBLE_MAX_PINNED_BYTES", "5000000", 1);
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_int_equal(arena_room(&arena, MEMORY_PINNED), 4 * MIB);
    assert_null(arena_take(&arena, MEMORY_PINNED, 8 * MIB));
    arena_stop(&arena);
    unsetenv("DOUBLE_MAX_PINNED_BYTES");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_allocated_at_its_first_use_and_only_once),
        cmocka_unit_test(an_oversized_buffer_lasts_for_one_point),
        cmocka_unit_test(buffers_are_aligned_apart_and_within_the_users_limit),
        cmocka_unit_test(a_refused_region_shrinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
