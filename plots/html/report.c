#include "plots/html/report.h"

#include "plots/figures/chart_drawing.h"
#include "plots/figures/hierarchy.h"
#include "plots/html/report_parts.h"
#include "reports/summary/ratios.h"
#include "reports/summary/summary.h"

#include <string.h>

/* The hierarchy is drawn twice, because its wide form cannot be read on a phone. */
enum { HIERARCHY_WIDE, HIERARCHY_NARROW, HIERARCHY_COUNT };

bool report_check(const char *folder, struct failure *failure)
{
    return page_check(folder, failure);
}

static const char *title(const struct report *report)
{
    const struct overlay *overlay = &report->overlay;
    if (overlay->count == 1)
        return text_or(fact_text(overlay->results[0].device, "name"), "GPU");
    if (!ratios_have_room(overlay->count))
        return pool_printf(report->pool, "%zu runs", overlay->count);
    return text_list_join(&(struct text_list){overlay->names, overlay->count}, report->pool,
                          " against ");
}

static void write_hierarchy(const struct report *report, const struct drawing *hierarchy)
{
    fputs("<picture><source media=\"(max-width: 600px)\" srcset=\"", report->page.out);
    page_address(&report->page, &hierarchy[HIERARCHY_NARROW]);
    fputs("\">\n<img class=\"hierarchy\" alt=\"Size, latency and bandwidth of each level, from "
          "registers to host\" src=\"",
          report->page.out);
    page_address(&report->page, &hierarchy[HIERARCHY_WIDE]);
    fputs("\"></picture>\n", report->page.out);
}

/* "RUN: TEXT" where several runs are overlaid, and otherwise the text. */
static const char *with_run_name(const struct report *report, size_t run, const char *text)
{
    return report->overlay.count > 1
               ? pool_printf(report->pool, "%s: %s", report->overlay.names[run], text)
               : text;
}

static void write_summaries(const struct report *report)
{
    struct text_list warnings = {0};
    fputs("<h2 id=\"summary\">Summary</h2>\n", report->page.out);
    for (size_t run = 0; run < report->overlay.count; run++) {
        struct summary summary = summary_make(&report->overlay.results[run], report->pool);
        const char *name = report->overlay.names[run];
        fputs(run == 0 || ratios_have_room(report->overlay.count) ? "<details open>" : "<details>",
              report->page.out);
        page_element(&report->page, "summary", NULL,
                     strstr(summary.heading, name) ? summary.heading
                                                   : with_run_name(report, run, summary.heading));
        if (summary.table.row_count)
            table_print_html(report->page.out, &summary.table, report->pool);
        page_element(&report->page, "p", "small",
                     text_list_join(&summary.notes, report->pool, " "));
        fputs("</details>\n", report->page.out);
        for (size_t i = 0; i < summary.warnings.count; i++)
            text_list_add(&warnings, report->pool, "%s",
                          with_run_name(report, run, summary.warnings.items[i]));
    }
    page_element(&report->page, "h3", NULL, warnings.count ? "Warnings" : NULL);
    page_list(&report->page, "warnings", &warnings);
}

static void write_findings(const struct report *report)
{
    const struct overlay *overlay = &report->overlay;
    bool several = overlay->count > 1;
    struct table table = several ? ratios_table(overlay->results, overlay->names, overlay->count,
                                                ratios_have_room(overlay->count), report->pool)
                                 : summary_findings(overlay->results, report->pool);
    fprintf(report->page.out, "<h2 id=\"findings\">%s</h2>\n", several ? "Ratios" : "All findings");
    if (several)
        page_element(&report->page, "p", NULL,
                     pool_printf(report->pool,
                                 "A ratio is a run's value over that of %s. Above 1, a bandwidth "
                                 "is better and a latency is worse.",
                                 overlay->names[0]));
    table_print_html(report->page.out, &table, report->pool);
}

/* `hierarchy` becomes NULL if the runs measured none of the levels. */
static bool draw_figures(struct report *report, const struct drawing **hierarchy,
                         struct failure *failure)
{
    struct pool *pool = report->pool;
    const struct overlay *overlay = &report->overlay;
    if (!charts_find(overlay, pool, &report->charts, failure))
        return false;
    size_t count = report->charts.count;
    enum size size = ratios_have_room(overlay->count) ? SIZE_PAGE : SIZE_WHOLE_PAGE;
    struct drawing *drawings = pool_alloc(pool, count + HIERARCHY_COUNT, sizeof *drawings);
    for (size_t i = 0; i < count; i++) {
        const struct chart *chart = &report->charts.items[i];
        drawings[i] = chart_drawing(chart, overlay, (struct look){FORMAT_SVG, size}, pool);
    }
    /* These two names cannot clash with a chart's, which is never "hierarchy" and has no "+". */
    bool has_levels = hierarchy_draw(overlay, "hierarchy", (struct look){FORMAT_SVG, SIZE_WIDE},
                                     pool, &drawings[count + HIERARCHY_WIDE]) &&
                      hierarchy_draw(overlay, "hierarchy+", (struct look){FORMAT_SVG, SIZE_COLUMN},
                                     pool, &drawings[count + HIERARCHY_NARROW]);
    *hierarchy = has_levels ? &drawings[count] : NULL;
    report->drawings = drawings;
    return gnuplot_draw(drawings, count + (has_levels ? HIERARCHY_COUNT : 0), FORMAT_SVG, pool,
                        failure);
}

static void write_page(struct report *report, const char *note, const struct drawing *hierarchy)
{
    const struct overlay *overlay = &report->overlay;
    report->findings = ratios_index(overlay->results, overlay->count, report->pool);
    page_open(&report->page,
              (struct page_heading){.title = title(report),
                                    .subject = "memory hierarchy",
                                    .kicker = "The memory hierarchy, measured by memstrata",
                                    .style = ratios_have_room(overlay->count) ? NULL : "many"},
              report->pool);
    page_element(&report->page, "p", "notice", note);
    if (hierarchy)
        write_hierarchy(report, hierarchy);
    write_summaries(report);
    report_sections(report);
    write_findings(report);
    report_setup(report);
}

bool report_write(const struct result *results, size_t count, const char *note, const char *folder,
                  struct failure *failure)
{
    struct pool pool = {0};
    struct report report = {.pool = &pool};
    const struct drawing *hierarchy = NULL;
    bool drawn = overlay_make(results, count, &pool, &report.overlay, failure) &&
                 draw_figures(&report, &hierarchy, failure);
    if (drawn)
        write_page(&report, note, hierarchy);
    bool written = drawn && page_write(&report.page, folder, failure);
    pool_free(&pool);
    return written;
}
