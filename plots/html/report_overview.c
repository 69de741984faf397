#include "plots/html/report_parts.h"
#include "reports/result/identity.h"
#include "reports/summary/ratios.h"

#include <string.h>

enum { MOST_WARNINGS_SHOWN = 3 };

static void write_hierarchy(const struct report *report)
{
    fputs("<picture><source media=\"(max-width: 600px)\" srcset=\"", report->page.out);
    page_address(&report->page, &report->hierarchy[HIERARCHY_NARROW]);
    fputs("\">\n<img class=\"hierarchy\" alt=\"Size, latency and bandwidth of each level, from "
          "registers to host\" src=\"",
          report->page.out);
    page_address(&report->page, &report->hierarchy[HIERARCHY_WIDE]);
    fputs("\"></picture>\n", report->page.out);
}

/* Such as "132 SMs at 1980 MHz, default preset, 2026-01-31", under a title that names the device.
 */
static const char *subtitle(const struct report *report)
{
    struct pool *pool = report->pool;
    const struct result *result = report->overlay.results;
    const char *origin = device_origin(result, pool);
    const char *parts[] = {
        origin ? pool_printf(pool, "%s, measured through %s", report->words.noun,
                             report->words.backend)
               : NULL,
        device_size(result, pool),
        result->run.preset ? pool_printf(pool, "%s preset", result->run.preset) : NULL,
        result->run.started ? pool_printf(pool, "%.10s", result->run.started) : NULL,
        result->run.label};
    struct text_list known = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (text_or(parts[i], NULL))
            text_list_add(&known, pool, "%s", parts[i]);
    return text_list_join(&known, pool, " · ");
}

static const char *run_heading(const struct report *report, size_t run, const char *heading)
{
    return strstr(heading, report->overlay.names[run]) ? heading
                                                       : report_with_run_name(report, run, heading);
}

void report_overview(const struct report *report)
{
    const struct page *page = &report->page;
    size_t count = report->overlay.count;
    struct text_list warnings = {0};
    if (count == 1)
        page_element(page, "p", "subtitle", subtitle(report));
    for (size_t run = 0; run < count; run++) {
        if (count > 1 && ratios_have_room(count))
            page_element(page, "p", "subtitle",
                         run_heading(report, run, report->summaries[run].heading));
        for (size_t i = 0; i < report->summaries[run].warnings.count; i++)
            text_list_add(
                &warnings, report->pool, "%s",
                report_with_run_name(report, run, report->summaries[run].warnings.items[i]));
    }
    fprintf(page->out, "<div class=\"overview%s\">\n<div class=\"cards\">\n",
            count > 1 ? " several" : "");
    /* A CPU has no limits and no reference to be judged by, so only a run that broke off is news.
     */
    bool is_judged = false;
    for (size_t run = 0; run < count; run++)
        is_judged |= !identity_is_cpu(&report->overlay.results[run]) ||
                     !report->overlay.results[run].run.complete;
    if (is_judged)
        report_health(report);
    if (count == 1 && is_judged)
        report_reference(report);
    if (warnings.count) {
        page_card_open(page, "warning", "Warnings");
        page_list_folded(page, &warnings, MOST_WARNINGS_SHOWN);
        page_card_close(page);
    }
    if (count > 1)
        report_differences(report);
    fputs("</div>\n", page->out);
    if (report->hierarchy)
        write_hierarchy(report);
    fputs("</div>\n", page->out);
}

void report_levels(const struct report *report)
{
    const struct page *page = &report->page;
    bool several = report->overlay.count > 1;
    fputs("<h2 id=\"levels\">Levels</h2>\n", page->out);
    for (size_t run = 0; run < report->overlay.count; run++) {
        if (several)
            page_fold_open(page, run_heading(report, run, report->summaries[run].heading));
        if (report->summaries[run].table.row_count)
            table_print_html(page->out, &report->summaries[run].table, report->pool);
        else
            page_element(page, "p", NULL, "This run measured no level's size or speed.");
        page_element(page, "p", "small",
                     text_list_join(&report->summaries[run].notes, report->pool, " "));
        if (several)
            page_fold_close(page);
    }
}

void report_roofline(const struct report *report)
{
    const struct page *page = &report->page;
    fputs("<h2 id=\"roofline\">Roofline</h2>\n<article>\n", page->out);
    page_figure(page, report->roofline, "Attainable GFLOP/s against FLOP per byte", NULL);
    fputs("<div>\n<p>A kernel is no faster than the slanted roof of the level that feeds it, nor "
          "than the flat ceiling of its arithmetic, where the run measured one. Under a roof, it "
          "gains by moving fewer bytes; under a ceiling, by computing less.</p>\n"
          "<p class=\"small\">Roofs are measured read bandwidths. To place your own kernels, give "
          "<code>memstrata report</code> a <code>--point NAME,FLOP_PER_BYTE,GFLOPS</code> for "
          "each.</p>\n</div>\n</article>\n",
          page->out);
}
