#include "plots/html/report.h"

#include "plots/figures/chart_drawing.h"
#include "plots/figures/hierarchy.h"
#include "plots/html/report_parts.h"
#include "reports/gate/reference.h"
#include "reports/summary/levels.h"
#include "reports/summary/ratios.h"

bool report_check(const char *folder, struct failure *failure)
{
    return page_check(folder, failure);
}

static const char *title(const struct report *report)
{
    const struct overlay *overlay = &report->overlay;
    if (overlay->count == 1)
        return text_or(fact_text(overlay->results[0].device, "name"), report->words.noun);
    if (!ratios_have_room(overlay->count))
        return pool_printf(report->pool, "%zu runs", overlay->count);
    return text_list_join(&(struct text_list){overlay->names, overlay->count}, report->pool,
                          " against ");
}

static bool has_levels(const struct report *report)
{
    return levels_of_runs(report->overlay.results, report->overlay.count, report->pool).count > 0;
}

static const char *findings_heading(const struct report *report)
{
    return report->overlay.count > 1 ? "All ratios" : "All findings";
}

static void write_findings(const struct report *report)
{
    const struct overlay *overlay = &report->overlay;
    struct pool *pool = report->pool;
    bool several = overlay->count > 1;
    struct table table = several ? ratios_table(overlay->results, overlay->names, overlay->count,
                                                ratios_have_room(overlay->count), pool)
                                 : summary_findings(overlay->results, pool);
    struct text_list legend = {0};
    if (several)
        text_list_add(&legend, pool,
                      "A ratio is a run's value over that of %s. Above 1, a bandwidth is better "
                      "and a latency is worse. Other method: the runs used different versions of "
                      "the probe.",
                      overlay->names[0]);
    else
        legend = summary_findings_legend(overlay->results, pool);
    fprintf(report->page.out, "<h2 id=\"findings\">%s</h2>\n", findings_heading(report));
    page_fold_open(&report->page, pool_printf(pool, "%s, by id",
                                              verdict_count(pool, table.row_count - 1, "finding")));
    page_element(&report->page, "p", "small", text_list_join(&legend, pool, " "));
    table_print_html(report->page.out, &table, pool);
    page_fold_close(&report->page);
}

static bool draw_figures(struct report *report, const struct roofline_points *points,
                         struct failure *failure)
{
    struct pool *pool = report->pool;
    const struct overlay *overlay = &report->overlay;
    if (!charts_find(overlay, pool, &report->charts, failure))
        return false;
    charts_drop_repeats(&report->charts);
    size_t count = report->charts.count;
    struct look look = {FORMAT_SVG, ratios_have_room(overlay->count) ? SIZE_PAGE : SIZE_WHOLE_PAGE};
    struct drawing *drawings = pool_alloc(pool, count + HIERARCHY_COUNT + 1, sizeof *drawings);
    report->drawings = drawings;
    for (size_t i = 0; i < count; i++)
        if (!chart_draw(&report->charts.items[i], overlay, look, (struct axis_ranges){0}, pool,
                        &drawings[i], failure))
            return false;

    /* No chart's name has a "+", so these cannot clash with one. */
    if (hierarchy_draw(overlay, "hierarchy+wide", (struct look){FORMAT_SVG, SIZE_WIDE}, pool,
                       &drawings[count + HIERARCHY_WIDE]) &&
        hierarchy_draw(overlay, "hierarchy+narrow", (struct look){FORMAT_SVG, SIZE_COLUMN}, pool,
                       &drawings[count + HIERARCHY_NARROW])) {
        report->hierarchy = &drawings[count];
        count += HIERARCHY_COUNT;
    }
    if (roofline_draw(overlay, points, "roofline+", look, (struct axis_ranges){0}, pool,
                      &drawings[count], &(struct failure){0}))
        report->roofline = &drawings[count++];
    else if (points->count)
        return FAIL(failure, "--point needs a roofline, and no run has a level's read bandwidth");
    return gnuplot_draw(drawings, count, FORMAT_SVG, pool, failure);
}

static void open_page(struct report *report)
{
    struct pool *pool = report->pool;
    struct page_link *links = NULL;
    size_t count = 0;
    *POOL_APPEND(pool, links, count) = (struct page_link){"top", "Overview"};
    if (has_levels(report))
        *POOL_APPEND(pool, links, count) = (struct page_link){"levels", "Levels"};
    if (report->roofline)
        *POOL_APPEND(pool, links, count) = (struct page_link){"roofline", "Roofline"};
    for (size_t i = 0; i < report->section_count; i++)
        *POOL_APPEND(pool, links, count) = (struct page_link){
            pool_printf(pool, "section-%zu", i + 1), report->sections[i].heading};
    if (json_object_size(report->findings))
        *POOL_APPEND(pool, links, count) = (struct page_link){"findings", findings_heading(report)};
    *POOL_APPEND(pool, links, count) = (struct page_link){"setup", "Set-up"};
    page_open(
        &report->page,
        (struct page_heading){.title = title(report),
                              .subject = "memory hierarchy",
                              .kicker = "The memory hierarchy, measured by memstrata",
                              .style = ratios_have_room(report->overlay.count) ? NULL : "many",
                              .links = links,
                              .link_count = count},
        pool);
}

static void write_page(struct report *report, const char *note)
{
    const struct overlay *overlay = &report->overlay;
    report->summaries = pool_alloc(report->pool, overlay->count, sizeof *report->summaries);
    reference_use_built_in(&report->references, report->pool);
    for (size_t run = 0; run < overlay->count; run++) {
        report->summaries[run] = summary_make(&overlay->results[run], report->pool);
        selection_meet(&report->references, report->pool, &overlay->results[run]);
    }
    report->words = device_words(overlay->results, overlay->count);
    report->findings = ratios_index(overlay->results, overlay->count, report->pool);
    report_find_sections(report);

    open_page(report);
    page_element(&report->page, "p", "notice", note);
    report_overview(report);
    if (has_levels(report))
        report_levels(report);
    if (report->roofline)
        report_roofline(report);
    report_sections(report);
    if (json_object_size(report->findings))
        write_findings(report);
    report_setup(report);
}

bool report_write(const struct result *results, size_t count, const struct report_extras *extras,
                  const char *folder, struct failure *failure)
{
    struct report_extras added = extras ? *extras : (struct report_extras){0};
    struct pool pool = {0};
    struct report report = {.pool = &pool};
    bool drawn = overlay_make(results, count, &pool, &report.overlay, failure) &&
                 draw_figures(&report, &added.points, failure);
    if (drawn)
        write_page(&report, added.note);
    bool written = drawn && page_write(&report.page, folder, failure);
    pool_free(&pool);
    return written;
}
