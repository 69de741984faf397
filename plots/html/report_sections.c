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

/* The index of the probe's first chart, or the number of charts if it has none. */
static size_t first_chart(const struct report *report, const char *probe)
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

/* The probe's first figure, with its title and how to read it. */
static void write_leading_figure(const struct report *report, const struct probe_result *probe)
{
    struct text_list caveats = report_caveats(report, probe->name);
    fputs("<div class=\"lead\">\n", report->page.out);
    page_element(&report->page, "h3", NULL, text_or(title(report, probe), probe->name));
    write_figure(report, first_chart(report, probe->name));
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

/* A fold with the probe's findings, its method, and the figures that do not lead the section. */
static void write_probe(const struct report *report, const struct probe_result *probe, bool leads)
{
    const struct page *page = &report->page;
    struct text_list caveats = leads ? (struct text_list){0} : report_caveats(report, probe->name);
    fprintf(page->out, "<details class=\"probe\"%s><summary>%s <code>%s</code>\n",
            has_few_probes(report) ? " open" : "", escape_html(report->pool, title(report, probe)),
            escape_html(report->pool, probe->name));
    page_element(page, "span", "small", versions(report, probe->name));
    page_element(page, "mark", NULL, trouble(report, probe->name, caveats.count));
    fputs("</summary>\n<article>\n", page->out);

    size_t chart = first_chart(report, probe->name);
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

enum { MOST_LEADS = 2 };

/* A probe that names no section goes under its family, the first part of its name. */
static const char *heading_of(const struct probe_result *probe, struct pool *pool)
{
    const char *family = pool_printf(pool, "%.*s", (int)strcspn(probe->name, "."), probe->name);
    return text_or(probe->section, caption_title(pool, text_or(family, "other"), ""));
}

void report_find_sections(struct report *report)
{
    struct pool *pool = report->pool;
    const struct overlay *overlay = &report->overlay;
    json_t *index_of_heading = pool_keep(pool, json_object());
    json_t *seen = pool_keep(pool, json_object());
    for (size_t run = 0; run < overlay->count; run++)
        for (size_t i = 0; i < overlay->results[run].probe_count; i++) {
            const struct probe_result *probe = &overlay->results[run].probes[i];
            if (json_object_get(seen, probe->name))
                continue;
            json_object_set_new(seen, probe->name, json_true());
            const char *heading = heading_of(probe, pool);
            const json_t *known = json_object_get(index_of_heading, heading);
            size_t index = known ? (size_t)json_integer_value(known) : report->section_count;
            if (index >= report->section_count) {
                json_object_set_new(index_of_heading, heading, json_integer((json_int_t)index));
                *POOL_APPEND(pool, report->sections, report->section_count) =
                    (struct section){.heading = heading};
            }
            struct section *section = &report->sections[index];
            *POOL_APPEND(pool, section->probes, section->probe_count) = *probe;
        }
}

/* Why a probe's figure might lead its section. Each reason outweighs all those below it. */
enum lead_reason {
    HAS_FIGURE = 1,
    GIVES_ADVICE = 2,
    GIVES_LEVEL = 4,
    HAS_MARKS = 8,
    ASKS_TO_LEAD = 16
};

/* How well the probe suits to lead: the reasons that any run gives, as bits. 0 with no figure. */
static unsigned lead_rank(const struct report *report, const char *name)
{
    if (first_chart(report, name) == report->charts.count)
        return 0;
    unsigned reasons = HAS_FIGURE;
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct result *result = &report->overlay.results[run];
        const struct probe_result *probe = result_probe(result, name);
        if (!probe)
            continue;
        if (probe->leads)
            return ASKS_TO_LEAD;
        reasons |= probe->mark_count ? HAS_MARKS : 0U;
        for (size_t i = 0; i < result->finding_count; i++) {
            const struct finding *finding = &result->findings[i];
            if (strcmp(finding->probe, name) == 0)
                reasons |= (finding->traits.level.name ? GIVES_LEVEL : 0U) |
                           (finding->advice ? GIVES_ADVICE : 0U);
        }
    }
    return reasons;
}

/* For each of the section's probes, whether it leads: those that ask to or, where none does, those
 * of the highest rank. Of equals, the earlier one leads. */
static const bool *choose_leads(const struct report *report, const struct section *section)
{
    bool *leads = pool_alloc(report->pool, section->probe_count, sizeof *leads);
    unsigned *ranks = pool_alloc(report->pool, section->probe_count, sizeof *ranks);
    unsigned least = HAS_FIGURE;
    for (size_t i = 0; i < section->probe_count; i++) {
        ranks[i] = lead_rank(report, section->probes[i].name);
        least = ranks[i] == ASKS_TO_LEAD ? ASKS_TO_LEAD : least;
    }
    for (size_t chosen = 0; chosen < MOST_LEADS; chosen++) {
        size_t best = 0;
        for (size_t i = 1; i < section->probe_count; i++)
            best = ranks[i] > ranks[best] ? i : best;
        leads[best] |= ranks[best] >= least;
        ranks[best] = 0;
    }
    return leads;
}

void report_sections(const struct report *report)
{
    FILE *out = report->page.out;
    for (size_t i = 0; i < report->section_count; i++) {
        const struct section *section = &report->sections[i];
        const bool *leads = choose_leads(report, section);
        fprintf(out, "<section id=\"section-%zu\">\n", i + 1);
        page_element(&report->page, "h2", NULL, section->heading);
        fputs("<div class=\"leads\">\n", out);
        for (size_t k = 0; k < section->probe_count; k++)
            if (leads[k])
                write_leading_figure(report, &section->probes[k]);
        report_advice(report, section);
        fputs("</div>\n", out);
        for (size_t k = 0; k < section->probe_count; k++)
            write_probe(report, &section->probes[k], leads[k]);
        fputs("</section>\n", out);
    }
}
