#include "plots/html/advice.h"

#include "plots/parts/captions.h"
#include "reports/base/escape.h"
#include "reports/base/units.h"
#include "reports/result/upgrade.h"

#include <string.h>

static const char RATIO_OF_ONE[] = "1×";

/* How far a ratio may be from 1, or a count above a whole number, and still be said as that. */
static const double negligible = 0.03;

/* Two significant digits, or all of a whole part that has more. */
static double rounded(double value)
{
    if (value == 0 || fabs(value) >= 10)
        return round(value);
    double scale = pow(10, 1 - floor(log10(fabs(value))));
    return round(value * scale) / scale;
}

static double rounded_ratio(double ratio)
{
    if (fabs(ratio - 1) < negligible)
        return 1;
    return fabs(ratio - 1) < 0.2 ? round(ratio * 100) / 100 : rounded(ratio);
}

/* Advice counts what it takes to reach something, so a part of a thing is one more thing. */
static double whole_count(double count)
{
    return count > 0 ? fmax(1, ceil(count - negligible)) : round(count);
}

static const char *with_noun(double number, const char *one, const char *many, struct pool *pool)
{
    return pool_printf(pool, "%s %s", caption_round(pool, number, ""), number == 1 ? one : many);
}

const char *advice_quantity(double value, const char *unit, struct device_words words,
                            struct pool *pool)
{
    if (strcmp(unit, "ratio") == 0)
        return caption_round(pool, rounded_ratio(value), unit);
    if (strcmp(unit, "count") == 0)
        return caption_round(pool, whole_count(value), unit);
    if (strcmp(unit, "SMs") == 0)
        return with_noun(whole_count(value), words.unit, words.units, pool);
    if (strcmp(unit, "copies") == 0)
        return with_noun(whole_count(value), "copy", "copies", pool);
    if (strcmp(unit, "cycles") == 0)
        return with_noun(rounded(value), "cycle", "cycles", pool);
    if (strcmp(unit, "B/cycle/SM") == 0)
        return pool_printf(pool, "%s per cycle in each %s",
                           with_noun(rounded(value), "byte", "bytes", pool), words.unit);
    double multiple = units_multiple(value, unit).size;
    if (strcmp(unit, "B") == 0 && multiple == 1)
        return with_noun(round(value), "byte", "bytes", pool);
    return caption_round(pool, rounded(value / multiple) * multiple, unit);
}

const char *advice_html(const char *advice, const char *quantity, struct pool *pool)
{
    const char *html = escape_html(pool, upgrade_advice(advice));
    if (strcmp(quantity, RATIO_OF_ONE) == 0)
        html = text_replace(pool, html, "{} as ", "<b>about</b> as ");
    return text_replace(pool, html, "{}",
                        pool_printf(pool, "<b>%s</b>", escape_html(pool, quantity)));
}
