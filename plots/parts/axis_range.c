#include "plots/parts/axis_range.h"

#include "reports/base/escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *symbol, *unit;
    double size;
} suffixes[] = {
    {"B", "B", 1},        {"K", "B", 0x1p10},    {"KiB", "B", 0x1p10}, {"M", "B", 0x1p20},
    {"MiB", "B", 0x1p20}, {"G", "B", 0x1p30},    {"GiB", "B", 0x1p30}, {"MB/s", "B/s", 1e6},
    {"GB/s", "B/s", 1e9}, {"TB/s", "B/s", 1e12}, {"ns", "s", 1e-9},    {"us", "s", 1e-6},
    {"µs", "s", 1e-6},    {"ms", "s", 1e-3},     {"s", "s", 1},        {"cycles", "cycles", 1},
};

static bool parse_end(char *text, struct range_end *end, struct pool *pool, struct failure *failure)
{
    text += strspn(text, " ");
    for (size_t length = strlen(text); length && text[length - 1] == ' '; length--)
        text[length - 1] = '\0';
    if (!*text || strcmp(text, "*") == 0)
        return true;
    char *suffix;
    *end = (struct range_end){true, strtod(text, &suffix)};
    if (suffix == text || !(fabs(end->value) < 1e30))
        return FAIL(failure, "'%.80s' is no number below 1e30", escape_terminal(pool, text));
    suffix += strspn(suffix, " ");
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (strcasecmp(suffix, suffixes[i].symbol) == 0)
            *end = (struct range_end){true, end->value * suffixes[i].size, suffixes[i].unit};
    return !*suffix || end->unit ||
           FAIL(failure, "'%.80s' is not a number such as 0.5, 64K, 32MiB, 100GB/s or 10us",
                escape_terminal(pool, text));
}

bool axis_range_parse(const char *text, struct axis_range *range, struct pool *pool,
                      struct failure *failure)
{
    *range = (struct axis_range){0};
    char *high = pool_printf(pool, "%s", text + (*text == '['));
    if (*text == '[' && strchr(high, ']'))
        *strrchr(high, ']') = '\0';
    char *low = strsep(&high, ":");
    if (!high)
        return FAIL(failure, "'%.80s' has no colon: write LOW:HIGH, such as 0:400 or 1K:64M",
                    escape_terminal(pool, text));
    return parse_end(low, &range->low, pool, failure) &&
           parse_end(high, &range->high, pool, failure);
}
