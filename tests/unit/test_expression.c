#include "reports/base/text.h"
#include "reports/layout/instruction.h"
#include "reports/layout/variables.h"
#include "tests/unit/unit.h"

#include <string.h>

/* The expressions leave out parentheses and mix types on purpose. */
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"

static bool evaluate(const char *text, int lane, int64_t *value, struct failure *failure)
{
    struct pool pool = {0};
    struct expression_source source = variables_for_lanes(&(struct variables){0}, text, &pool);
    struct expression expression;
    int64_t slots[EXPRESSION_MAX_NAMES] = {[SLOT_LANE] = lane, [SLOT_THREAD_INDEX] = lane};
    bool done = expression_parse(&source, &pool, &expression, failure) &&
                expression_evaluate(&expression, slots, value, failure);
    pool_free(&pool);
    return done;
}

static void assert_gives(const char *text, int lane, int64_t expected)
{
    struct failure failure = {0};
    int64_t value = 0;
    if (!evaluate(text, lane, &value, &failure) || value != expected)
        fail_msg("%s in lane %d gives %lld %s", text, lane, (long long)value, failure.message);
}

static void assert_refused(const char *text, const char *message)
{
    struct failure failure = {0};
    if (evaluate(text, 3, &(int64_t){0}, &failure) || !strstr(failure.message, message))
        fail_msg("%.60s gives '%s'", text, failure.message);
}

/* The compiler is the reference. */
#define AS_IN_C(expression) assert_gives(#expression, lane, (int64_t)(expression))

TEST(precedence_and_grouping_are_those_of_c)
{
    for (int lane = 0; lane < REQUEST_LANES; lane++) {
        AS_IN_C(lane % 16 * 8 + lane / 16 ^ lane % 8);
        AS_IN_C(lane << 1 + 2 >> 1);
        AS_IN_C(lane | 5 ^ lane / 2 & 6);
        AS_IN_C(lane & 7 == 7);
        AS_IN_C(lane<9 == lane >= 4 != lane> 20);
        AS_IN_C(100 - lane - 3 + 64 / 4 / 2);
        AS_IN_C(-lane * -2 + ~lane + !lane + +1);
        AS_IN_C(lane <= 3 || lane > 8 && lane % 2);
        AS_IN_C(lane < 8 ? 1 : lane < 16 ? 2 : 3 + 4);
        AS_IN_C(lane % 2 ? lane % 3 ? 1 : 2 : lane || 0);
        AS_IN_C((lane - 17) / 4 + (lane - 17) % 4 + (lane - 17 >> 1));
    }
}

TEST(literals_and_types_are_those_of_c)
{
    for (int lane = 0; lane < REQUEST_LANES; lane++) {
        struct {
            unsigned x;
        } threadIdx = {(unsigned)lane};
        AS_IN_C(0x1F + 0Xa + 010 + 7U + 1L + 2ULL);
        AS_IN_C((threadIdx.x - 1) % 32);
        AS_IN_C(((int)threadIdx.x - 1) % 32);
        AS_IN_C(threadIdx.x - 4 < 8);
        AS_IN_C(lane * 2654435761U >> 27);
        AS_IN_C(~threadIdx.x * 0xFFFFFFF1);
        AS_IN_C(lane * 4294967295);
        AS_IN_C((lane % 2 ? -1 : threadIdx.x) / 2);
        AS_IN_C((size_t)lane << 33);
        AS_IN_C((unsigned)-lane + (long)-lane);
    }
    assert_gives("0b101", 0, 5);
}

TEST(casts_are_those_of_c_and_cpp)
{
    for (int lane = 0; lane < REQUEST_LANES; lane++) {
        AS_IN_C((uint8_t)(lane * 37) - 300);
        AS_IN_C((signed char)(lane * 37) + (int8_t)-lane);
        AS_IN_C((unsigned short)-lane + (short int)(lane * 4099));
        AS_IN_C((bool)(lane & 6) - 1);
        AS_IN_C((unsigned long long)lane << 40);
        AS_IN_C((const unsigned int)-lane / 2);
        assert_gives("static_cast<uint16_t>(lane - 9) / 2", lane, (uint16_t)(lane - 9) / 2);
        assert_gives("(int(threadIdx.x) - 9) / 2", lane, (lane - 9) / 2);
        assert_gives("( std::size_t ) lane << 33", lane, (int64_t)lane << 33);
    }
    assert_refused("(float)lane", "unknown name 'float'");
    assert_refused("int lane", "unknown name 'int'");
}

TEST(a_branch_that_c_skips_may_hold_an_error)
{
    assert_gives("lane ? 64 / lane : 7", 0, 7);
    assert_gives("lane && 64 % lane", 0, 0);
    assert_gives("!lane || 1 << lane - 1", 0, 1);
}

TEST(text_may_be_pasted_from_source_code)
{
    assert_gives(" lane *\t2 \\\r\n +\xC2\xA0 1 ; \n", 5, 11);
}

TEST(an_error_has_its_column_and_cause)
{
    static const char *const cases[][2] = {
        {"", "column 1: expected a number, a name or '(', but the text ends"},
        {"lane * * 2", "column 8: expected a number, a name or '(', not '*'"},
        {"2 lane", "column 3: expected an operator, not 'lane'"},
        {"lane \xC3\x97 2", "column 6: expected an operator, not '\xC3\x97', which is not ASCII"},
        {"1 + (lane", "column 5: this '(' is never closed"},
        {"lane)", "column 5: this ')' has no '('"},
        {"(lane ? 1)", "column 7: this '?' has no ':'"},
        {"lane ? (1 : 2)", "column 11: this ':' has no '?'"},
        {"2*lnae", "column 3: unknown name 'lnae'; did you mean 'lane'?"},
        {"min(lane, 3)", "column 1: min() is a call"},
        {"lane*1.5", "column 6: '1.5' is not an integer"},
        {"09", "a leading 0 means octal"},
        {"0x", "'0x' is not an integer"},
        {"++lane", "column 1: unexpected '++'"},
        {"lane // 2", "C divides integers with /"},
        {"lane; 2", "column 7: expected the end"},
        {"8 / (lane - 3)", "column 3: division by zero"},
        {"8 % (lane - 3) ? 1 : 1", "column 3: division by zero"},
        {"lane * 1000000000", "column 6: the result overflows a 32-bit int"},
        {"(-2147483647 - 1) % -1", "column 19: the result overflows a 32-bit int"},
        {"lane + 9223372036854775807", "column 6: the result overflows a 64-bit"},
        {"(-9223372036854775807 - 1) / -1", "column 28: the result overflows a 64-bit"},
        {"3L << 62", "overflows a 64-bit"},
        {"99999999999999999999", "overflows a 64-bit"},
        {"lane << 32", "column 6: the shift"},
        {"lane >> -1", "column 6: the shift"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static const char *nested(const char *before, size_t depth, const char *after, struct pool *pool)
{
    struct text text;
    FILE *out = text_open(&text);
    for (size_t i = 0; i <= 2 * depth; i++)
        fputs(i < depth ? before : i == depth ? "lane" : after, out);
    return text_close(&text, pool);
}

TEST(nesting_and_length_have_limits)
{
    struct pool pool = {0};
    assert_gives(nested("(", EXPRESSION_MAX_NESTING, ")", &pool), 7, 7);
    assert_gives(nested("0?1:", EXPRESSION_MAX_NESTING, "", &pool), 7, 7);
    assert_gives(nested("1+", 2000, "", &pool), 7, 2007);
    assert_refused(nested("(", EXPRESSION_MAX_NESTING + 1, ")", &pool), "nested too deeply");
    assert_refused(nested("~", 1000, "", &pool), "nested too deeply");
    assert_refused(nested("1+", 3000, "", &pool), "too long");
    pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precedence_and_grouping_are_those_of_c),
        cmocka_unit_test(literals_and_types_are_those_of_c),
        cmocka_unit_test(casts_are_those_of_c_and_cpp),
        cmocka_unit_test(a_branch_that_c_skips_may_hold_an_error),
        cmocka_unit_test(text_may_be_pasted_from_source_code),
        cmocka_unit_test(an_error_has_its_column_and_cause),
        cmocka_unit_test(nesting_and_length_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
