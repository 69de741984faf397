#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"
#include "reports/base/escape.h"
#include "reports/base/units.h"
#include "reports/summary/ratios.h"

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

/* A count is rounded up, because advice says how many it takes: 32.4 SMs means 33. */
static double whole_count(double count)
{
    return count > 0 ? fmax(1, ceil(count - negligible)) : round(count);
}

static const char *with_noun(double number, const char *one, const char *many, struct pool *pool)
{
    return pool_printf(pool, "%s %s", caption_round(pool, number, ""), number == 1 ? one : many);
}

/* A value as a person would say it, such as "1.4×", "86%", "33 SMs", "1 copy" or "32 bytes". */
static const char *advice_quantity(double value, const char *unit, struct device_words words,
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

/* The advice as HTML, with `quantity` in bold in place of "{}". A ratio that rounds to 1 turns
 * "{} as long" into "about as long". */
static const char *advice_html(const char *advice, const char *quantity, struct pool *pool)
{
    const char *html = escape_html(pool, advice);
    if (strcmp(quantity, RATIO_OF_ONE) == 0)
        html = text_replace(pool, html, "{} as ", "<b>about</b> as ");
    return text_replace(pool, html, "{}",
                        pool_printf(pool, "<b>%s</b>", escape_html(pool, quantity)));
}

enum wording { AS_MEASURED, AS_ADVICE };

/* A finding over all runs: one value where they agree, each run's where they are few, or else
 * their range. `sample` is NULL where no run has a sound value. */
struct gathered {
    const struct finding *sample;
    const char *text;
};

static const char *quantity(const struct report *report, double value, const char *unit,
                            enum wording wording)
{
    return wording == AS_ADVICE ? advice_quantity(value, unit, report->words, report->pool)
                                : caption_measured(report->pool, value, unit);
}

static struct gathered gather(const struct report *report, const json_t *places, const char *probe,
                              enum wording wording)
{
    struct pool *pool = report->pool;
    const struct finding *sample = NULL;
    struct span span = span_empty();
    struct text_list each = {0};
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct finding *finding = ratios_finding(places, report->overlay.results, run);
        if (!finding_is_sound(finding) || (sample && strcmp(sample->unit, finding->unit) != 0))
            continue;
        if (!sample && strcmp(finding->probe, probe) != 0)
            break;
        sample = sample ? sample : finding;
        span_add(&span, finding->estimate.value);
        text_list_add(&each, pool, "%s (%s)",
                      quantity(report, finding->estimate.value, finding->unit, wording),
                      report->overlay.names[run]);
    }
    if (!sample)
        return (struct gathered){0};
    const char *least = quantity(report, span.least, sample->unit, wording);
    const char *most = quantity(report, span.most, sample->unit, wording);
    bool agree = strcmp(least, most) == 0;
    if (agree && each.count == report->overlay.count)
        return (struct gathered){sample, least};
    if (ratios_have_room(each.count))
        return (struct gathered){sample, text_list_join(&each, pool, " or ")};
    return (struct gathered){sample, agree ? least : pool_printf(pool, "%s to %s", least, most)};
}

void report_advice(const struct report *report, const struct section *section)
{
    FILE *out = report->page.out;
    bool opened = false;
    for (size_t i = 0; i < section->probe_count; i++)
        for (void *at = json_object_iter(report->findings); at;
             at = json_object_iter_next(report->findings, at)) {
            struct gathered found =
                gather(report, json_object_iter_value(at), section->probes[i].name, AS_ADVICE);
            if (!found.sample || !found.sample->advice)
                continue;
            fprintf(out, "%s<li>%s</li>\n",
                    opened ? "" : "<div class=\"advice\">\n<h3>For writers of kernels</h3>\n<ul>\n",
                    advice_html(found.sample->advice, found.text, report->pool));
            opened = true;
        }
    fputs(opened ? "</ul>\n</div>\n" : "", out);
}

void report_probe_findings(const struct report *report, const char *probe)
{
    bool opened = false;
    for (void *at = json_object_iter(report->findings); at;
         at = json_object_iter_next(report->findings, at)) {
        struct gathered found = gather(report, json_object_iter_value(at), probe, AS_MEASURED);
        if (!found.sample)
            continue;
        fprintf(report->page.out, "%s<li>%s: <b>%s</b></li>\n",
                opened ? "" : "<ul class=\"found\">\n",
                escape_html(report->pool, text_or(found.sample->title, found.sample->id)),
                escape_html(report->pool, found.text));
        opened = true;
    }
    fputs(opened ? "</ul>\n" : "", report->page.out);
}
