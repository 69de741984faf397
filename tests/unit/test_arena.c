#include "harness/measure/arena.h"
#include "tests/double/double.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#define MIB ((size_t)1 << 20)

/* The double's GPU is open throughout, and counts as one of its resources. */
static struct gpu *gpu;

static size_t allocations(void)
{
    return double_resources() - 1;
}

static bool takes(struct arena *arena, enum memory kind, size_t bytes)
{
    return buffer_exists(arena_take(arena, kind, bytes));
}

/* The double's handles are pages of one address space, so these places can be compared. */
static uintptr_t place_of(struct buffer buffer)
{
    return (uintptr_t)buffer.handle + buffer.offset;
}

static struct arena arena_with(size_t free_bytes, size_t max_bytes)
{
    struct arena arena;
    struct device device = {.sm_count = 4, .threads_per_sm = 2048, .free_bytes = free_bytes};
    arena_start(&arena, gpu, &device, max_bytes, 16 * MIB);
    return arena;
}

TEST(memory_is_allocated_at_its_first_use_and_only_once)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_int_equal(allocations(), 0);
    uintptr_t first = place_of(arena_take(&arena, MEMORY_DEVICE, 1));
    arena_reset(&arena);
    assert_int_equal(place_of(arena_take(&arena, MEMORY_DEVICE, 100 * MIB)), first);
    assert_int_equal(allocations(), 1);
    arena_stop(&arena);
    assert_int_equal(allocations(), 0);
}

TEST(memory_that_is_touched_ahead_is_ready_at_its_first_use_or_freed_unused)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    arena_touch_ahead(&arena);
    size_t bytes = arena_room(&arena, MEMORY_PAGEABLE);
    const char *memory = arena_take(&arena, MEMORY_PAGEABLE, bytes).host;
    assert_true(memory[0] != 0 && memory[0] == memory[bytes - 1]);
    arena_stop(&arena);
    arena = arena_with(1024 * MIB, 0);
    arena_touch_ahead(&arena);
    arena_stop(&arena);
    assert_false(arena.is_touching);
}

TEST(pageable_memory_is_freed_early_only_if_unused_and_comes_back)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_true(takes(&arena, MEMORY_PAGEABLE, 1));
    arena_free_pageable(&arena);
    assert_true(buffer_exists(arena.regions[MEMORY_PAGEABLE].base));
    arena_reset(&arena);
    arena_free_pageable(&arena);
    assert_false(buffer_exists(arena.regions[MEMORY_PAGEABLE].base));
    assert_true(takes(&arena, MEMORY_PAGEABLE, 1));
    assert_int_equal(arena.extra_count, 0);
    arena_stop(&arena);
}

TEST(an_oversized_buffer_lasts_for_one_point)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_true(takes(&arena, MEMORY_PINNED, 1));
    assert_true(takes(&arena, MEMORY_PINNED, 32 * MIB));
    assert_int_equal(allocations(), 2);
    arena_reset(&arena);
    assert_int_equal(allocations(), 1);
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
            starts[i] = place_of(arena_take(&arena, MEMORY_DEVICE, sizes[i]));
            assert_true(starts[i] || !promised);
            assert_int_equal(starts[i] % 4096, 0);
            sizes[i] = starts[i] ? sizes[i] : 0;
            total += sizes[i];
            for (size_t j = 0; j < i; j++)
                assert_true(starts[j] + sizes[j] <= starts[i] || starts[i] + sizes[i] <= starts[j]);
        }
        assert_true(total <= limit);
        arena_stop(&arena);
        assert_int_equal(allocations(), 0);
    }
}

TEST(a_refused_region_shrinks)
{
    setenv("DOUBLE_MAX_PINNED_BYTES", "5000000", 1);
    struct arena arena = arena_with(1024 * MIB, 0);
    assert_int_equal(arena_room(&arena, MEMORY_PINNED), 4 * MIB);
    assert_false(takes(&arena, MEMORY_PINNED, 8 * MIB));
    arena_stop(&arena);
    unsetenv("DOUBLE_MAX_PINNED_BYTES");
}

TEST(only_host_memory_has_a_host_address_and_it_follows_the_offset)
{
    struct arena arena = arena_with(1024 * MIB, 0);
    struct buffer device = arena_take(&arena, MEMORY_DEVICE, 8);
    assert_null(buffer_at(device, 4).host);
    struct buffer first = arena_take(&arena, MEMORY_PINNED, 8);
    struct buffer second = buffer_at(arena_take(&arena, MEMORY_PINNED, 8), 4);
    assert_ptr_equal(second.handle, first.handle);
    assert_int_equal(second.offset, 4096 + 4);
    assert_ptr_equal(second.host, (char *)first.host + 4096 + 4);
    arena_stop(&arena);
}

int main(void)
{
    gpu = backends[0]->open(0, &(struct device){0}, NULL, &(struct failure){0});
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_allocated_at_its_first_use_and_only_once),
        cmocka_unit_test(memory_that_is_touched_ahead_is_ready_at_its_first_use_or_freed_unused),
        cmocka_unit_test(pageable_memory_is_freed_early_only_if_unused_and_comes_back),
        cmocka_unit_test(an_oversized_buffer_lasts_for_one_point),
        cmocka_unit_test(buffers_are_aligned_apart_and_within_the_users_limit),
        cmocka_unit_test(a_refused_region_shrinks),
        cmocka_unit_test(only_host_memory_has_a_host_address_and_it_follows_the_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
