#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"
#include "reports/base/escape.h"
#include "reports/base/nearest.h"
#include "reports/gate/verdict.h"

#include <string.h>

/* A page of no more probes than this is short enough with its folds open. */
enum { MOST_PROBES_UNFOLDED = 3 };

static size_t next_chart(const struct report *report, const char *probe, size_t from)
{
    while (from < report->charts.count &&
           strcmp(report->charts.items[from].probe->name, probe) != 0)
        from++;
    return from;
}

size_t report_first_chart(const struct report *report, const char *probe)
{
    return next_chart(report, probe, 0);
}

static void write_figure(const struct report *report, size_t index)
{
    const struct chart *chart = &report->charts.items[index];
    page_figure(&report->page, &report->drawings[index],
                pool_printf(report->pool, "%s: %s against %s", chart->probe->name,
                            chart->metric->name, chart->probe->x.name),
                chart->fixed);
}

static const char *title(const struct report *report, const struct probe_result *probe)
{
    return caption_title(report->pool, text_or(probe->summary, ""), "");
}

void report_leading_figure(const struct report *report, const struct probe_result *probe)
{
    struct text_list caveats = report_caveats(report, probe->name);
    fputs("<div class=\"lead\">\n", report->page.out);
    page_element(&report->page, "h3", NULL, text_or(title(report, probe), probe->name));
    write_figure(report, report_first_chart(report, probe->name));
    page_element(&report->page, "p", "small", probe->reading);
    page_list(&report->page, "caveats", &caveats);
    fputs("</div>\n", report->page.out);
}

/* Each version that the runs have, such as "version 2" or "versions 1, 2". */
static const char *versions(const struct report *report, const char *name)
{
    struct pool *pool = report->pool;
    struct text_list each = {0};
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct probe_result *probe = result_probe(&report->overlay.results[run], name);
        if (!probe)
            continue;
        const char *text =
            probe->measured_version
                ? pool_printf(pool, "%d (measured by %d)", probe->version, probe->measured_version)
                : pool_printf(pool, "%d", probe->version);
        nearest_list_once(&each, text, pool);
    }
    return pool_printf(pool, "version%s %s", each.count > 1 ? "s" : "",
                       text_list_join(&each, pool, ", "));
}

/* A word on the closed fold, so that nobody has to open each one to find the trouble. */
static const char *trouble(const struct report *report, const char *name, size_t caveat_count)
{
    size_t skipped = 0;
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct probe_result *probe = result_probe(&report->overlay.results[run], name);
        if (probe && probe->status == STATUS_FAILED)
            return "failed";
        skipped += probe && probe->status == STATUS_SKIPPED;
    }
    if (skipped == report->overlay.count)
        return "skipped";
    if (!caveat_count)
        return NULL;
    return verdict_count(report->pool, caveat_count, "note");
}

static bool has_few_probes(const struct report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->section_count; i++)
        count += report->sections[i].probe_count;
    return count <= MOST_PROBES_UNFOLDED;
}

void report_probe(const struct report *report, const struct probe_result *probe, bool leads)
{
    const struct page *page = &report->page;
    struct text_list caveats = leads ? (struct text_list){0} : report_caveats(report, probe->name);
    fprintf(page->out, "<details class=\"probe\"%s><summary>%s <code>%s</code>\n",
            has_few_probes(report) ? " open" : "", escape_html(report->pool, title(report, probe)),
            escape_html(report->pool, probe->name));
    page_element(page, "span", "small", versions(report, probe->name));
    page_element(page, "mark", NULL, trouble(report, probe->name, caveats.count));
    fputs("</summary>\n<article>\n", page->out);

    size_t chart = report_first_chart(report, probe->name);
    if (leads)
        chart = next_chart(report, probe->name, chart + 1);
    if (chart < report->charts.count) {
        fputs("<div>\n", page->out);
        for (; chart < report->charts.count; chart = next_chart(report, probe->name, chart + 1))
            write_figure(report, chart);
        fputs("</div>\n", page->out);
    }
    fputs("<div>\n", page->out);
    page_list(page, "caveats", &caveats);
    page_element(page, "p", NULL, probe->series_count && !leads ? probe->reading : NULL);
    report_probe_findings(report, probe->name);
    if (probe->method)
        fprintf(page->out, "<p class=\"small\"><b>Method.</b> %s</p>\n",
                escape_html(report->pool, probe->method));
    fputs("</div>\n</article>\n</details>\n", page->out);
}
