#include "plots/parts/captions.h"

#include "reports/result/names.h"

#include <ctype.h>
#include <string.h>

/* The terminal's "us" and "x" become "µs" and "×". */
static const char *with_symbols(struct pool *pool, const char *text, const char *unit)
{
    if (strcmp(unit, "s") == 0)
        return text_replace(pool, text, "us", "µs");
    return strcmp(unit, "ratio") == 0 ? text_replace(pool, text, "x", "×")
                                      : pool_printf(pool, "%s", text);
}

/* From here on, a bandwidth would have six digits in GB/s. */
static bool wants_terabytes(double value, const char *unit)
{
    return strcmp(unit, "B/s") == 0 && value >= 1e14;
}

struct multiple caption_multiple(double value, const char *unit)
{
    return wants_terabytes(value, unit) ? (struct multiple){"TB/s", 1e12}
                                        : units_multiple(value, unit);
}

const char *caption_round(struct pool *pool, double value, const char *unit)
{
    if (wants_terabytes(value, unit))
        return pool_printf(pool, "%s", units_format_brief(value / 1e12, "TB/s").text);
    return with_symbols(pool, units_format_brief(value, unit).text, unit);
}

const char *caption_measured(struct pool *pool, double value, const char *unit)
{
    if (wants_terabytes(value, unit))
        return caption_round(pool, value, unit);
    return with_symbols(pool, units_format(value, unit).text, unit);
}

const char *caption_title(struct pool *pool, const char *name, const char *symbol)
{
    name = name_in_words(name, pool);
    symbol = strcmp(symbol, "us") == 0 ? "µs" : strcmp(symbol, "x") == 0 ? "ratio" : symbol;
    char *title = *symbol && !(strlen(symbol) > 2 && strcasestr(name, symbol))
                      ? pool_printf(pool, "%s (%s)", name, symbol)
                      : pool_printf(pool, "%s", name);
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

const char *caption_join(struct text_list values, struct pool *pool)
{
    const char *unit = strchr(values.items[values.count - 1], ' ');
    for (size_t i = 0; unit && i + 1 < values.count; i++)
        if (strcmp(unit, text_or(strchr(values.items[i], ' '), "")) == 0)
            values.items[i] = text_replace(pool, values.items[i], unit, "");
    return text_list_join(&values, pool, " / ");
}
