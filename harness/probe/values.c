#include "harness/probe/values.h"

#include "reports/base/nearest.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char digits[] = "0123456789";
static const char spaces[] = " \t\r\n";

/* 0 if `suffix` is no unit. */
static double suffix_factor(const char *suffix)
{
    static const char prefixes[] = "KMGT";
    if (!*suffix || strcasecmp(suffix, "B") == 0)
        return 1;
    const char *prefix = strchr(prefixes, toupper((unsigned char)*suffix));
    if (!prefix)
        return 0;
    double power = (double)(prefix - prefixes + 1);
    if (strcasecmp(suffix + 1, "B") == 0)
        return pow(1000, power);
    bool binary =
        !suffix[1] || strcasecmp(suffix + 1, "iB") == 0 || strcasecmp(suffix + 1, "i") == 0;
    return binary ? pow(1024, power) : 0;
}

char *values_trim(char *text)
{
    text += strspn(text, spaces);
    for (size_t end = strlen(text); end && strchr(spaces, text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

static bool parse_number(char *text, uint64_t *number, struct failure *failure)
{
    text = values_trim(text);
    size_t whole = strspn(text, digits);
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, digits) : 0;
    const char *suffix = text + whole + (decimals ? decimals + 1 : 0);
    double factor = suffix_factor(suffix + strspn(suffix, spaces));
    if (!*text)
        return FAIL(failure, "a value is missing");
    if (whole + decimals == 0 || factor == 0)
        return FAIL(failure, "'%.40s' is not a number or a size such as 4096, 64K or 1.5GiB", text);
    /* "1,024" splits into 1 and "024", and "1.000" may mean a thousand. */
    if ((whole > 1 && *text == '0') || (decimals == 3 && factor == 1))
        return FAIL(failure, "'%.40s' is ambiguous: write no leading zeros or thousands separators",
                    text);
    double value = strtod(text, NULL) * factor;
    if (value >= 0x1p53)
        return FAIL(failure, "'%.40s' is too large", text);
    if (factor == 1 && value != floor(value))
        return FAIL(failure, "'%.40s' is not a whole number", text);
    *number = (uint64_t)round(value);
    return true;
}

bool values_parse_number(const char *text, uint64_t *number, struct failure *failure)
{
    struct pool pool = {0};
    bool parsed = parse_number(pool_printf(&pool, "%s", text), number, failure);
    pool_free(&pool);
    return parsed;
}

bool values_check_range(uint64_t value, uint64_t min, uint64_t max, struct failure *failure)
{
    if (value < min)
        return FAIL(failure, "%" PRIu64 " is below the least value, %" PRIu64, value, min);
    return !max || value <= max ||
           FAIL(failure, "%" PRIu64 " is above the greatest value, %" PRIu64, value, max);
}

static bool append(struct pool *pool, struct values *values, uint64_t value,
                   struct failure *failure)
{
    if (values->count == VALUES_MAX)
        return FAIL(failure, "more than %d values", VALUES_MAX);
    *POOL_APPEND(pool, values->items, values->count) = value;
    return true;
}

/* Each doubling is cut into equal parts, which keeps sizes round: 16, 20, 24, 28, 32, 40. */
static uint64_t next_doubling(uint64_t first, uint64_t value, uint64_t parts)
{
    if (value == 0)
        return 1;
    uint64_t octave = first ? first : 1;
    while (octave * 2 <= value)
        octave *= 2;
    uint64_t next = value + (octave + parts - 1) / parts;
    return next < octave * 2 ? next : octave * 2;
}

static bool parse_range(char *item, char *dots, bool doubling, struct pool *pool,
                        struct values *values, struct failure *failure)
{
    char *colon = strchr(dots, ':');
    *dots = '\0';
    if (colon)
        *colon = '\0';
    uint64_t first;
    uint64_t last;
    uint64_t step = 1;
    if (dots[2] == '.')
        return FAIL(failure, "a range has two dots, as in 1K..1G");
    if (!parse_number(item, &first, failure) || !parse_number(dots + 2, &last, failure) ||
        (colon && !parse_number(colon + 1, &step, failure)))
        return false;
    if (first > last || step == 0)
        return FAIL(failure, step ? "a range must rise" : "a range's step cannot be 0");
    uint64_t value = first;
    for (; value < last; value = doubling ? next_doubling(first, value, step) : value + step)
        if (!append(pool, values, value, failure))
            return false;
    return (!doubling && value > last) || append(pool, values, last, failure);
}

static bool parse_choice(const char *word, const char *const *choices, uint64_t *index,
                         struct pool *pool, struct failure *failure)
{
    struct nearest nearest = {.typed = word};
    struct text_list valid = {0};
    for (*index = 0; choices[*index]; ++*index) {
        if (strcasecmp(word, choices[*index]) == 0)
            return true;
        nearest_offer(&nearest, choices[*index]);
        text_list_add(&valid, pool, "%s", choices[*index]);
    }
    return FAIL(failure, "unknown value '%.40s'; %s", word, nearest_advice(&nearest, &valid, pool));
}

static bool parse_item(char *item, struct values_syntax syntax, struct pool *pool,
                       struct values *values, struct failure *failure)
{
    char *dots = strstr(item, "..");
    if (dots && !syntax.choices)
        return parse_range(item, dots, syntax.doubling, pool, values, failure);
    uint64_t value;
    bool parsed = syntax.choices
                      ? parse_choice(values_trim(item), syntax.choices, &value, pool, failure)
                      : parse_number(item, &value, failure);
    return parsed && append(pool, values, value, failure);
}

bool values_parse(const char *text, struct values_syntax syntax, struct pool *pool,
                  struct values *values, struct failure *failure)
{
    *values = (struct values){0};
    char *rest = values_trim(pool_printf(pool, "%s", text));
    do {
        if (!parse_item(strsep(&rest, ","), syntax, pool, values, failure))
            return false;
    } while (rest && *rest);
    return true;
}

static int ascending(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool values_contain(struct values values, uint64_t value)
{
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i] == value)
            return true;
    return false;
}

void values_sort(struct values *values)
{
    qsort(values->items, values->count, sizeof *values->items, ascending);
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (kept == 0 || values->items[i] != values->items[kept - 1])
            values->items[kept++] = values->items[i];
    values->count = kept;
}
