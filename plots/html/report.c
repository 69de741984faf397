#include "plots/html/report.h"

#include "plots/figures/hierarchy.h"
#include "plots/figures/sketch.h"
#include "plots/html/page.h"
#include "reports/summary/ratios.h"
#include "reports/summary/summary.h"

#include <string.h>

extern const char embedded_page_css[];

static const char PAGE_NAME[] = "index.html";

/* The hierarchy is drawn twice, because its wide form cannot be read on a phone. */
enum { HIERARCHY_WIDE, HIERARCHY_NARROW, HIERARCHY_COUNT };

bool report_check(const char *folder, struct failure *failure)
{
    return folder_check(folder, PAGE_NAME, failure) && gnuplot_check(FORMAT_SVG, failure);
}

static const char *title(const struct page *page)
{
    const struct overlay *overlay = &page->overlay;
    if (overlay->count == 1)
        return text_or(fact_text(overlay->results[0].device, "name"), "GPU");
    if (!ratios_have_room(overlay->count))
        return pool_printf(page->pool, "%zu runs", overlay->count);
    return text_list_join(&(struct text_list){overlay->names, overlay->count}, page->pool,
                          " against ");
}

static void write_opening(const struct page *page, const char *note,
                          const struct drawing *hierarchy)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"memstrata\">\n<link rel=\"icon\" href=\"data:,\">\n",
          page->out);
    page_element(page, "title", NULL, pool_printf(page->pool, "%s: memory hierarchy", title(page)));
    fprintf(page->out, "<style>\n%s</style>\n</head>\n<body%s>\n", embedded_page_css,
            ratios_have_room(page->overlay.count) ? "" : " class=\"many\"");
    page_element(page, "p", "kicker", "The memory hierarchy, measured by memstrata");
    page_element(page, "h1", NULL, title(page));
    page_element(page, "p", "notice", note);
    if (!hierarchy)
        return;
    fputs("<picture><source media=\"(max-width: 600px)\" srcset=\"", page->out);
    page_address(page, &hierarchy[HIERARCHY_NARROW]);
    fputs("\">\n<img class=\"hierarchy\" alt=\"Size, latency and bandwidth of each level, from "
          "registers to host\" src=\"",
          page->out);
    page_address(page, &hierarchy[HIERARCHY_WIDE]);
    fputs("\"></picture>\n", page->out);
}

static void write_summaries(const struct page *page)
{
    struct text_list warnings = {0};
    fputs("<h2 id=\"summary\">Summary</h2>\n", page->out);
    for (size_t run = 0; run < page->overlay.count; run++) {
        struct summary summary = summary_make(&page->overlay.results[run], page->pool);
        const char *name = page->overlay.names[run];
        fputs(run == 0 || ratios_have_room(page->overlay.count) ? "<details open>" : "<details>",
              page->out);
        page_element(page, "summary", NULL,
                     strstr(summary.heading, name) ? summary.heading
                                                   : page_of_run(page, run, summary.heading));
        if (summary.table.row_count)
            table_print_html(page->out, &summary.table, page->pool);
        page_element(page, "p", "small", text_list_join(&summary.notes, page->pool, " "));
        fputs("</details>\n", page->out);
        for (size_t i = 0; i < summary.warnings.count; i++)
            text_list_add(&warnings, page->pool, "%s",
                          page_of_run(page, run, summary.warnings.items[i]));
    }
    page_element(page, "h3", NULL, warnings.count ? "Warnings" : NULL);
    page_list(page, "warnings", &warnings);
}

static void write_findings(const struct page *page)
{
    const struct overlay *overlay = &page->overlay;
    bool several = overlay->count > 1;
    struct table table = several ? ratios_table(overlay->results, overlay->names, overlay->count,
                                                ratios_have_room(overlay->count), page->pool)
                                 : summary_findings(overlay->results, page->pool);
    fprintf(page->out, "<h2 id=\"findings\">%s</h2>\n", several ? "Ratios" : "All findings");
    if (several)
        page_element(page, "p", NULL,
                     pool_printf(page->pool,
                                 "A ratio is a run's value over that of %s. Above 1, a bandwidth "
                                 "is better and a latency is worse.",
                                 overlay->names[0]));
    table_print_html(page->out, &table, page->pool);
}

static bool make_page(struct page *page, const char *note, struct failure *failure)
{
    struct pool *pool = page->pool;
    const struct overlay *overlay = &page->overlay;
    if (!charts_find(overlay, pool, &page->charts, failure))
        return false;
    size_t count = page->charts.count;
    enum size size = ratios_have_room(overlay->count) ? SIZE_PAGE : SIZE_WHOLE_PAGE;
    struct drawing *drawings = pool_alloc(pool, count + HIERARCHY_COUNT, sizeof *drawings);
    for (size_t i = 0; i < count; i++) {
        const struct chart *chart = &page->charts.items[i];
        drawings[i] = sketch_chart(chart, overlay, (struct look){FORMAT_SVG, size}, pool);
    }
    /* No chart has either name. */
    struct drawing *hierarchy = &drawings[count];
    if (hierarchy_draw(overlay, "hierarchy", (struct look){FORMAT_SVG, SIZE_WIDE}, pool,
                       &hierarchy[HIERARCHY_WIDE]) &&
        hierarchy_draw(overlay, "hierarchy+", (struct look){FORMAT_SVG, SIZE_COLUMN}, pool,
                       &hierarchy[HIERARCHY_NARROW]))
        count += HIERARCHY_COUNT;
    else
        hierarchy = NULL;
    if (!gnuplot_draw(drawings, count, FORMAT_SVG, pool, failure))
        return false;

    page->drawings = drawings;
    page->findings = ratios_index(overlay->results, overlay->count, pool);
    write_opening(page, note, hierarchy);
    write_summaries(page);
    page_links(page);
    page_sections(page);
    write_findings(page);
    page_setup(page);
    fputs("</body>\n</html>\n", page->out);
    return true;
}

bool report_write(const struct result *results, size_t count, const char *note, const char *folder,
                  struct failure *failure)
{
    struct pool pool = {0};
    struct text text;
    struct page page = {.out = text_open(&text), .pool = &pool};
    bool made = folder_check(folder, PAGE_NAME, failure) &&
                overlay_make(results, count, &pool, &page.overlay, failure) &&
                make_page(&page, note, failure);
    const char *html = text_close(&text, &pool);
    bool written =
        made && folder_write(folder, &(struct file){PAGE_NAME, html, text.bytes}, 1, failure);
    pool_free(&pool);
    return written;
}
