#include "plots/figures/lettering.h"

#include "reports/base/units.h"
#include "reports/result/names.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* A little over Arial's. A character's first byte carries its whole width. */
static double byte_width(char byte)
{
    unsigned char code = (unsigned char)byte;
    if (code >= 0x80)
        return code >= 0xE0 ? 1.0 : code >= 0xC0 ? 0.65 : 0;
    if (strchr("fijlrtI .,:;'!|()/-[]", byte))
        return 0.33;
    if (strchr("mwMW%@", byte))
        return 0.9;
    return isupper(code) ? 0.72 : 0.57;
}

double lettering_width(const char *text)
{
    double width = 0;
    for (; *text; text++)
        width += byte_width(*text);
    return width;
}

double lettering_widest(const struct text_list *texts)
{
    double widest = 0;
    for (size_t i = 0; i < texts->count; i++)
        widest = fmax(widest, lettering_width(texts->items[i]));
    return widest;
}

const char *lettering_fit(struct pool *pool, const char *text, double width)
{
    if (lettering_width(text) <= width)
        return text;
    double half = fmax(width - 1, 0) / 2;
    const char *head_end = text;
    double head = 0;
    while ((head += byte_width(*head_end)) <= half)
        head_end++;
    const char *tail = text + strlen(text);
    double tail_width = 0;
    for (const char *next = tail - 1; next > head_end && (tail_width += byte_width(*next)) <= half;
         next--)
        if (byte_width(*next) > 0)
            tail = next;
    return pool_printf(pool, "%.*s...%s", (int)(head_end - text), text, tail);
}

static const char *with_signs(struct pool *pool, const char *text, const char *unit)
{
    if (strcmp(unit, "s") == 0)
        return text_replace(pool, text, "us", "µs");
    return strcmp(unit, "ratio") == 0 ? text_replace(pool, text, "x", "×")
                                      : pool_printf(pool, "%s", text);
}

const char *lettering_quantity(struct pool *pool, double value, const char *unit)
{
    return with_signs(pool, units_format_brief(value, unit).text, unit);
}

const char *lettering_measured(struct pool *pool, double value, const char *unit)
{
    return with_signs(pool, units_format(value, unit).text, unit);
}

const char *lettering_title(struct pool *pool, const char *name, const char *symbol)
{
    name = name_in_words(name, pool);
    symbol = strcmp(symbol, "us") == 0 ? "µs" : strcmp(symbol, "x") == 0 ? "ratio" : symbol;
    char *title = *symbol && !(strlen(symbol) > 2 && strcasestr(name, symbol))
                      ? pool_printf(pool, "%s (%s)", name, symbol)
                      : pool_printf(pool, "%s", name);
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}
