#include "harness/probe/values.h"
#include "tests/unit/chance.h"
#include "tests/unit/unit.h"

#include <inttypes.h>
#include <string.h>

static const struct values_syntax counting = {0};
static const struct values_syntax doubling = {.doubling = true};

/* `expected` is the values with spaces between them, or a part of the refusal. */
static void check(const char *text, struct values_syntax syntax, const char *expected)
{
    struct pool pool = {0};
    struct failure failure = {0};
    struct values values;
    if (values_parse(text, syntax, &pool, &values, &failure)) {
        const char *found = "";
        for (size_t i = 0; i < values.count; i++)
            found = pool_printf(&pool, "%s%s%" PRIu64, found, i ? " " : "", values.items[i]);
        assert_string_equal(found, expected);
    } else if (!strstr(failure.message, expected) || strspn(expected, "0123456789")) {
        fail_msg("'%s' gave: %s", text, failure.message);
    }
    pool_free(&pool);
}

TEST(sizes_take_binary_and_decimal_suffixes)
{
    check("0,7B,1k,1KiB,1Ki,1kB,2 MB,1.5G,.5K", counting,
          "0 7 1024 1024 1024 1000 2000000 1610612736 512");
    check("1T, 4.0, 9007199254740991", counting, "1099511627776 4 9007199254740991");
}

TEST(malformed_numbers_name_their_cause)
{
    static const char *const cases[][2] = {
        {"", "missing"},          {"1,,2", "missing"},     {"1e3", "not a number"},
        {"0x10", "not a number"}, {"-1", "not a number"},  {"K", "not a number"},
        {"1KK", "not a number"},  {"1 2", "not a number"}, {"1K-1G", "not a number"},
        {"1.5", "whole"},         {"1.000", "ambiguous"},  {"1,024", "ambiguous"},
        {"8192T", "too large"},   {"1...4", "two dots"},   {"4..1", "rise"},
        {"1..4:0", "step"},       {"1..", "missing"},      {"0..4096", "more than"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check(cases[i][0], counting, cases[i][1]);
}

TEST(ranges_count_or_double)
{
    check("0..3,64", counting, "0 1 2 3 64");
    check("0..10:4", counting, "0 4 8");
    check("5..5", counting, "5");
    check("0..8", doubling, "0 1 2 4 8");
    check("16..40:4", doubling, "16 20 24 28 32 40");
    check("3..20", doubling, "3 6 12 20");
}

TEST(words_give_their_indices)
{
    struct values_syntax words = {.choices = (const char *const[]){"read", "write", NULL}};
    check("Write, read,write", words, "1 0 1");
    check("wirte", words, "did you mean 'write'? Choose from read, write");
    check("copy", words, "'copy'; choose from read, write");
}

TEST(any_doubling_range_rises_from_its_first_to_its_last)
{
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        uint64_t first = chance_below(&seed, 5000);
        uint64_t last = first + ((uint64_t)chance_below(&seed, 4096) << chance_below(&seed, 40));
        struct pool pool = {0};
        const char *text = pool_printf(&pool, "%" PRIu64 "..%" PRIu64 ":%u", first, last,
                                       1 + chance_below(&seed, 16));
        struct values values;
        assert_true(values_parse(text, doubling, &pool, &values, &(struct failure){0}));
        assert_int_equal(values.items[0], first);
        assert_int_equal(values.items[values.count - 1], last);
        for (size_t i = 1; i < values.count; i++)
            assert_in_range(values.items[i], values.items[i - 1] + 1, 2 * values.items[i - 1] + 1);
        pool_free(&pool);
    }
}

TEST(sorting_drops_repeats)
{
    uint64_t items[] = {(uint64_t)1 << 40, 3, 1, 3, 1};
    struct values values = {items, COUNT_OF(items)};
    values_sort(&values);
    uint64_t expected[] = {1, 3, (uint64_t)1 << 40};
    assert_int_equal(values.count, 3);
    assert_memory_equal(items, expected, sizeof expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_take_binary_and_decimal_suffixes),
        cmocka_unit_test(malformed_numbers_name_their_cause),
        cmocka_unit_test(ranges_count_or_double),
        cmocka_unit_test(words_give_their_indices),
        cmocka_unit_test(any_doubling_range_rises_from_its_first_to_its_last),
        cmocka_unit_test(sorting_drops_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
