#include "plots/figures/captions.h"
#include "plots/html/report_parts.h"
#include "reports/base/escape.h"
#include "reports/summary/ratios.h"

#include <math.h>
#include <string.h>

/* The probes that share a heading. */
struct section {
    const char *heading;
    json_t *names;               /* the set of the probes' names */
    struct probe_result *probes; /* each from the first run that has it */
    size_t probe_count;
};

struct sections {
    struct section *items;
    size_t count;
};

/* A probe that names no section goes under its family, the first part of its name. */
static const char *heading_of(const struct probe_result *probe, struct pool *pool)
{
    const char *family = pool_printf(pool, "%.*s", (int)strcspn(probe->name, "."), probe->name);
    return text_or(probe->section, caption_title(pool, text_or(family, "other"), ""));
}

static struct sections find_sections(const struct overlay *overlay, struct pool *pool)
{
    struct sections sections = {0};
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
            size_t index = known ? (size_t)json_integer_value(known) : sections.count;
            if (index >= sections.count) {
                json_object_set_new(index_of_heading, heading, json_integer((json_int_t)index));
                *POOL_APPEND(pool, sections.items, sections.count) =
                    (struct section){.heading = heading, .names = pool_keep(pool, json_object())};
            }
            struct section *section = &sections.items[index];
            json_object_set_new(section->names, probe->name, json_true());
            *POOL_APPEND(pool, section->probes, section->probe_count) = *probe;
        }
    return sections;
}

static void write_links(const struct report *report, struct sections sections)
{
    FILE *out = report->page.out;
    fputs("<nav>\n", out);
    for (size_t i = 0; i < sections.count; i++)
        fprintf(out, "<a href=\"#section-%zu\">%s</a>\n", i + 1,
                escape_html(report->pool, sections.items[i].heading));
    fprintf(out, "<a href=\"#findings\">%s</a>\n<a href=\"#setup\">Set-up</a>\n</nav>\n",
            report->overlay.count > 1 ? "Ratios" : "All findings");
}

/* A finding over all runs: one value where they agree, each run's where they are few, or else
 * their range. `sample` is NULL where no run has a sound value. */
struct gathered {
    const struct finding *sample;
    const char *text;
};

static struct gathered gather(const struct report *report, const json_t *places)
{
    struct pool *pool = report->pool;
    const struct finding *sample = NULL;
    struct span span = span_empty();
    struct text_list each = {0};
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct finding *finding = ratios_finding(places, report->overlay.results, run);
        if (!finding_is_sound(finding) || (sample && strcmp(sample->unit, finding->unit) != 0))
            continue;
        sample = sample ? sample : finding;
        span_add(&span, finding->estimate.value);
        text_list_add(&each, pool, "%s (%s)",
                      caption_measured(pool, finding->estimate.value, finding->unit),
                      report->overlay.names[run]);
    }
    if (!sample)
        return (struct gathered){0};
    const char *least = caption_measured(pool, span.least, sample->unit);
    const char *most = caption_measured(pool, span.most, sample->unit);
    if (each.count == report->overlay.count && strcmp(least, most) == 0)
        return (struct gathered){sample, least};
    return (struct gathered){sample, ratios_have_room(each.count)
                                         ? text_list_join(&each, pool, " or ")
                                         : pool_printf(pool, "%s to %s", least, most)};
}

static void write_advice(const struct report *report, const json_t *probes)
{
    struct pool *pool = report->pool;
    bool opened = false;
    for (void *at = json_object_iter(report->findings); at;
         at = json_object_iter_next(report->findings, at)) {
        struct gathered found = gather(report, json_object_iter_value(at));
        if (!found.sample || !found.sample->advice || !json_object_get(probes, found.sample->probe))
            continue;
        if (!opened)
            fputs("<div class=\"advice\">\n<h3>For writers of kernels</h3>\n<ul>\n",
                  report->page.out);
        opened = true;
        const char *value = pool_printf(pool, "<b>%s</b>", escape_html(pool, found.text));
        fprintf(report->page.out, "<li>%s</li>\n",
                text_replace(pool, escape_html(pool, found.sample->advice), "{}", value));
    }
    fputs(opened ? "</ul>\n</div>\n" : "", report->page.out);
}

static void write_probe_findings(const struct report *report, const char *probe)
{
    bool opened = false;
    for (void *at = json_object_iter(report->findings); at;
         at = json_object_iter_next(report->findings, at)) {
        const json_t *places = json_object_iter_value(at);
        const struct finding *last =
            ratios_finding(places, report->overlay.results, json_array_size(places) - 1);
        struct gathered found =
            strcmp(last->probe, probe) == 0 ? gather(report, places) : (struct gathered){0};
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

static void write_figures(const struct report *report, const struct probe_result *probe)
{
    for (size_t i = 0; i < report->charts.count; i++) {
        const struct chart *chart = &report->charts.items[i];
        if (strcmp(chart->probe->name, probe->name) == 0)
            page_figure(&report->page, &report->drawings[i],
                        pool_printf(report->pool, "%s: %s against %s", probe->name,
                                    chart->metric->name, chart->probe->x.name),
                        chart->fixed);
    }
}

static void write_probe(const struct report *report, const struct probe_result *probe)
{
    struct text_list caveats = report_caveats(report, probe->name);
    fprintf(report->page.out, "<article>\n<h3>%s <code>%s</code></h3>\n<div>\n",
            escape_html(report->pool, caption_title(report->pool, text_or(probe->summary, ""), "")),
            escape_html(report->pool, probe->name));
    write_figures(report, probe);
    fputs("</div>\n<div>\n", report->page.out);
    page_list(&report->page, "caveats", &caveats);
    page_element(&report->page, "p", NULL, probe->series_count ? probe->reading : NULL);
    write_probe_findings(report, probe->name);
    if (probe->method)
        fprintf(report->page.out, "<p class=\"small\"><b>Method.</b> %s</p>\n",
                escape_html(report->pool, probe->method));
    fputs("</div>\n</article>\n", report->page.out);
}

void report_sections(const struct report *report)
{
    struct sections sections = find_sections(&report->overlay, report->pool);
    write_links(report, sections);
    for (size_t i = 0; i < sections.count; i++) {
        const struct section *section = &sections.items[i];
        fprintf(report->page.out, "<section id=\"section-%zu\">\n", i + 1);
        page_element(&report->page, "h2", NULL, section->heading);
        write_advice(report, section->names);
        for (size_t k = 0; k < section->probe_count; k++)
            write_probe(report, &section->probes[k]);
        fputs("</section>\n", report->page.out);
    }
}
