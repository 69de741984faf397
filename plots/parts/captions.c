#include "plots/parts/captions.h"

#include "reports/result/names.h"

#include <ctype.h>
#include <math.h>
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

double text_width_em(const char *text)
{
    double width = 0;
    for (; *text; text++)
        width += byte_width(*text);
    return width;
}

double text_widest_em(const struct text_list *texts)
{
    double widest = 0;
    for (size_t i = 0; i < texts->count; i++)
        widest = fmax(widest, text_width_em(texts->items[i]));
    return widest;
}

const char *text_fit(struct pool *pool, const char *text, double width_em)
{
    if (text_width_em(text) <= width_em)
        return text;
    double half = fmax(width_em - 1, 0) / 2;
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

/* Adds `text` to the last line, if it fits there. */
static bool extend_last_line(struct text_list *lines, const char *text, double width_em,
                             struct pool *pool)
{
    if (!lines->count)
        return false;
    const char *longer = pool_printf(pool, "%s %s", lines->items[lines->count - 1], text);
    if (text_width_em(longer) > width_em)
        return false;
    lines->items[lines->count - 1] = longer;
    return true;
}

struct text_list text_wrap(const struct text_list *sentences, double width_em, struct pool *pool)
{
    struct text_list lines = {0};
    for (size_t i = 0; i < sentences->count; i++) {
        if (extend_last_line(&lines, sentences->items[i], width_em, pool))
            continue;
        char *rest = pool_printf(pool, "%s", sentences->items[i]);
        text_list_add(&lines, pool, "%s", strsep(&rest, " "));
        for (const char *word; (word = strsep(&rest, " "));)
            if (!extend_last_line(&lines, word, width_em, pool))
                text_list_add(&lines, pool, "%s", word);
    }
    return lines;
}
