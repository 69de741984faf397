/* Any text is refused with a message, or gives values that parse to themselves when written out. */
#include "harness/probe/values.h"
#include "reports/base/text.h"
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <string.h>

static void check_list(struct pool *pool, const char *text, struct values_syntax syntax)
{
    struct failure failure = {0};
    struct values values;
    bool parsed = values_parse(text, syntax, pool, &values, &failure);
    REQUIRE(parsed != failure_is_set(&failure));
    if (!parsed)
        return;
    REQUIRE(values.count > 0 && values.count <= VALUES_MAX);
    struct text_list items = {0};
    for (size_t i = 0; i < values.count; i++) {
        REQUIRE(values.items[i] < (syntax.choices ? 2 : (uint64_t)1 << 53));
        /* One item is a number or a range, which rises. */
        REQUIRE(i == 0 || strchr(text, ',') || values.items[i] > values.items[i - 1]);
        text_list_add(&items, pool, "%" PRIu64, values.items[i]);
    }
    struct values again;
    REQUIRE(values_parse(text_list_join(&items, pool, ","), (struct values_syntax){0}, pool, &again,
                         &failure));
    REQUIRE(again.count == values.count &&
            memcmp(again.items, values.items, values.count * sizeof *values.items) == 0);
    values_sort(&values);
    for (size_t i = 1; i < values.count; i++)
        REQUIRE(values.items[i] > values.items[i - 1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    static const char *const choices[] = {"read", "write", NULL};
    struct pool pool = {0};
    const char *text = memcpy(pool_alloc(&pool, bytes + 1, 1), data, bytes);
    check_list(&pool, text, (struct values_syntax){.doubling = false});
    check_list(&pool, text, (struct values_syntax){.doubling = true});
    check_list(&pool, text, (struct values_syntax){.choices = choices});
    struct failure failure = {0};
    uint64_t number;
    REQUIRE(values_parse_number(text, &number, &failure) != failure_is_set(&failure));
    pool_free(&pool);
    return 0;
}
