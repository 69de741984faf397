#include "reports/base/escape.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

TEST(control_characters_become_blanks)
{
    struct pool pool = {0};
    assert_string_equal(escape_terminal(&pool, "a\033[2J\r\nb\xc2\x9b!"), "a [2J  b !");
    assert_string_equal(escape_terminal(&pool, "显卡 é"), "显卡 é");
    assert_string_equal(escape_terminal(&pool, NULL), "");
    pool_free(&pool);
}

TEST(bytes_that_are_not_utf8_become_question_marks)
{
    struct pool pool = {0};
    assert_string_equal(escape_html(&pool, "caf\xe9 \xc0\xbc \xed\xa0\x80 \xe6\x98"),
                        "caf? ?? ??? ??");
    assert_string_equal(escape_html(&pool, "\xf8\x90\x80\x80"), "????");
    pool_free(&pool);
}

TEST(markup_stays_text)
{
    struct pool pool = {0};
    assert_string_equal(escape_html(&pool, "<a b='c'>&\""), "&lt;a b=&#39;c&#39;&gt;&amp;&quot;");
    assert_string_equal(escape_markdown(&pool, "a|`b`<i>[c]"), "a\\|\\`b\\`&lt;i&gt;\\[c\\]");
    assert_string_equal(escape_latex(&pool, "\\x{5%}_$"), "\\textbackslash{}x\\{5\\%\\}\\_\\$");
    assert_string_equal(escape_latex(&pool, "2× in 1 µs"), "2$\\times$ in 1 $\\mu$s");
    pool_free(&pool);
}

TEST(a_csv_cell_is_never_a_formula)
{
    struct pool pool = {0};
    assert_string_equal(escape_csv(&pool, "=1+1"), "'=1+1");
    assert_string_equal(escape_csv(&pool, "\t@A1"), "' @A1");
    assert_string_equal(escape_csv(&pool, "-a,\"b\""), "\"'-a,\"\"b\"\"\"");
    assert_string_equal(escape_csv(&pool, "a=b"), "a=b");
    pool_free(&pool);
}

TEST(a_file_name_stays_in_its_folder)
{
    struct pool pool = {0};
    assert_string_equal(escape_file_name(&pool, "global.latency-time"), "global.latency-time");
    assert_string_equal(escape_file_name(&pool, "../a b"), "_._a_b");
    assert_string_equal(escape_file_name(&pool, "-x"), "_x");
    assert_string_equal(escape_file_name(&pool, ""), "_");
    pool_free(&pool);
}

TEST(any_bytes_give_one_line_that_jansson_takes_for_utf8)
{
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        struct pool pool = {0};
        char bytes[9] = {0};
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)(rand_r(&seed) % 255 + 1);
        const char *escaped = escape_html(&pool, bytes);
        assert_null(strpbrk(escaped, "<>\"'\n\r\033"));
        assert_non_null(pool_keep(&pool, json_string(escaped)));
        pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_characters_become_blanks),
        cmocka_unit_test(bytes_that_are_not_utf8_become_question_marks),
        cmocka_unit_test(markup_stays_text),
        cmocka_unit_test(a_csv_cell_is_never_a_formula),
        cmocka_unit_test(a_file_name_stays_in_its_folder),
        cmocka_unit_test(any_bytes_give_one_line_that_jansson_takes_for_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
