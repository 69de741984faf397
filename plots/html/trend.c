#include "plots/html/trend.h"

#include "plots/figures/trend.h"
#include "plots/html/page.h"
#include "reports/base/escape.h"
#include "reports/base/units.h"
#include "reports/gate/trend/events.h"
#include "reports/result/identity.h"

/* These keep the page small enough to mail. */
enum { MOST_FIGURES = 200, MOST_ROWS = 100, MOST_CHANGES_BY_A_FIGURE = 6 };

static const char legend[] =
    "Dots are runs, and the grey line is their level. Red marks a step or drift for the worse that "
    "still holds, and orange any other. A cross marks a spike. Times are UTC. "
    "A long history shows a sample of its runs, with their extremes.";

struct panel {
    const struct trend_gpu *gpu;
    const struct trend_series *series;
};

struct trend_page {
    const struct trend *trend;
    struct page page;
    struct panel panels[MOST_FIGURES]; /* those that changed come first */
    struct drawing drawings[MOST_FIGURES];
    size_t count, changed_count;
    size_t drawable_count;
};

static void add_panel(struct trend_page *page, const struct trend_gpu *gpu,
                      const struct trend_series *series)
{
    if (page->count == MOST_FIGURES)
        return;
    for (size_t i = 0; i < page->count; i++)
        if (page->panels[i].series == series)
            return;
    struct pool *pool = page->trend->pool;
    page->panels[page->count] = (struct panel){gpu, series};
    page->drawings[page->count] =
        trend_figure(gpu, series, pool_printf(pool, "trend-%zu", page->count), pool);
    page->count++;
}

static void choose_panels(struct trend_page *page, const struct trend_event *events, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_panel(page, events[i].gpu, events[i].series);
    page->changed_count = page->count;
    const struct trend *trend = page->trend;
    for (const struct trend_gpu *gpu = trend->gpus; gpu < trend->gpus + trend->gpu_count; gpu++)
        for (size_t i = 0; i < gpu->series_count; i++)
            if (gpu->series[i].chosen) {
                page->drawable_count++;
                add_panel(page, gpu, &gpu->series[i]);
            }
}

static struct text_list panel_notes(struct pool *pool, struct panel panel)
{
    const struct trend_series *series = panel.series;
    struct text_list notes = {0};
    for (enum trend_weight weight = 0; weight <= TREND_INFORMATIVE; weight++)
        for (size_t i = series->change_count; i-- && notes.count < MOST_CHANGES_BY_A_FIGURE;) {
            struct trend_event event = {panel.gpu, series, &series->changes[i], weight};
            if (trend_weight(series, event.change) == weight)
                text_list_add(&notes, pool, "A %s%s", trend_event_text(pool, &event),
                              weight == TREND_HOLDS ? ", which still holds" : "");
        }
    if (series->change_count > notes.count)
        text_list_add(&notes, pool, "... and %zu more", series->change_count - notes.count);
    return notes;
}

static const char *panel_caption(struct pool *pool, const struct trend_series *series)
{
    static const char *const directions[] = {[BETTER_HIGHER] = "Higher is better",
                                             [BETTER_LOWER] = "Lower is better",
                                             [BETTER_EQUAL] = "It should stay equal"};
    const char *clock = isnan(series->clock_hz)
                            ? ""
                            : pool_printf(pool, " Values are scaled to an SM clock of %s.",
                                          units_format(series->clock_hz, "Hz").text);
    return pool_printf(pool, "%s%s. Changes above %.3g%% are reported.%s Method: %s.",
                       directions[series->finding.better],
                       series->judged ? "" : ", but it is not judged", 100 * series->least, clock,
                       series->method);
}

static void write_panels(const struct trend_page *page, size_t first, size_t end)
{
    struct pool *pool = page->trend->pool;
    for (size_t i = first; i < end; i++) {
        const struct finding *finding = &page->panels[i].series->finding;
        const char *title = text_or(finding->title, finding->id);
        fprintf(page->page.out, "<article><h3>%s%s <code>%s</code></h3>\n",
                trend_gpu_prefix(page->trend, page->panels[i].gpu), escape_html(pool, title),
                escape_html(pool, finding->id));
        page_figure(&page->page, &page->drawings[i], pool_printf(pool, "%s over time", title),
                    NULL);
        fputs("<div>\n", page->page.out);
        struct text_list notes = panel_notes(pool, page->panels[i]);
        page_list(&page->page, "found", &notes);
        page_element(&page->page, "p", "small", panel_caption(pool, page->panels[i].series));
        fputs("</div></article>\n", page->page.out);
    }
}

static void write_gpus(const struct trend_page *page, bool identify)
{
    const struct trend *trend = page->trend;
    struct pool *pool = trend->pool;
    struct text_list lines = {0};
    for (const struct trend_gpu *gpu = trend->gpus; gpu < trend->gpus + trend->gpu_count; gpu++) {
        const struct result *facts = trend_gpu_facts(gpu);
        size_t left_out = gpu->run_count - gpu->counted_runs;
        text_list_add(
            &lines, pool, "%s%s: %s%s", trend_gpu_prefix(trend, gpu),
            identify ? identity_describe(pool, facts) : identity_model(pool, facts),
            trend_span(pool, gpu),
            left_out ? pool_printf(pool, "; %s left out", verdict_count(pool, left_out, "file"))
                     : "");
    }
    page_list(&page->page, NULL, &lines);
}

static void write_note_of_limit(const struct trend_page *page, size_t most, size_t count,
                                const char *things)
{
    if (count > most)
        page_element(&page->page, "p", "small",
                     pool_printf(page->trend->pool,
                                 "The page shows the %zu most important of %zu %s. Choose others "
                                 "with --only.",
                                 most, count, things));
}

static void write_changes(const struct trend_page *page, const struct trend_event *events,
                          size_t count)
{
    struct table table = trend_events_table(page->trend, events, smaller(count, MOST_ROWS));
    page_element(&page->page, "h2", NULL, "Changes");
    table_print_html(page->page.out, &table, page->trend->pool);
    write_note_of_limit(page, MOST_ROWS, count, "changes");
    page_element(&page->page, "h2", NULL, "Findings that changed");
    write_panels(page, 0, page->changed_count);
}

bool trend_page_write(const struct trend *trend, const struct verdict *verdict, bool identify,
                      const char *folder, struct failure *failure)
{
    struct pool *pool = trend->pool;
    struct trend_page *page = pool_alloc(pool, 1, sizeof *page);
    page->trend = trend;
    size_t count;
    const struct trend_event *events = trend_events(trend, &count);
    choose_panels(page, events, count);
    if (page->count && !gnuplot_draw(page->drawings, page->count, FORMAT_SVG, pool, failure))
        return false;

    const char *title = trend->gpu_count > 1
                            ? verdict_count(pool, trend->gpu_count, trend->noun)
                            : fact_text(trend_gpu_facts(trend->gpus)->device, "name");
    page_open(&page->page,
              (struct page_heading){title, "history", "The history of runs, judged by memstrata"},
              pool);
    page_element(&page->page, "p", "notice",
                 pool_printf(pool, "Verdict: %s; %s", outcome_name(verdict_outcome(verdict)),
                             verdict->summary));
    write_gpus(page, identify);
    page_element(&page->page, "p", "small", legend);
    if (count)
        write_changes(page, events, count);
    if (page->count > page->changed_count) {
        page_element(&page->page, "h2", NULL, "Findings that did not change");
        write_panels(page, page->changed_count, page->count);
    }
    write_note_of_limit(page, MOST_FIGURES, page->drawable_count, "figures");
    return page_write(&page->page, folder, failure);
}
