#include "plots/html/advice.h"
#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"
#include "reports/base/escape.h"
#include "reports/summary/ratios.h"

#include <string.h>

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
