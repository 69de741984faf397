#include "plots/figures/lettering.h"
#include "plots/figures/ruler.h"
#include "plots/html/page.h"
#include "reports/base/escape.h"
#include "reports/summary/ratios.h"

#include <math.h>
#include <string.h>

static const char *family_of(const char *probe, struct pool *pool)
{
    return pool_printf(pool, "%.*s", (int)strcspn(probe, "."), probe);
}

static const char *family_title(const char *family, struct pool *pool)
{
    static const char *const titles[][2] = {
        {"register", "Registers"},       {"shared", "Shared memory"},
        {"local", "Local memory"},       {"global", "Global memory: L1, L2 and DRAM"},
        {"constant", "Constant memory"}, {"texture", "Texture memory"},
        {"instruction", "Instructions"}, {"sync", "Atomics and barriers"},
        {"transfer", "Host and copies"}, {"pattern", "Patterns"}};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        if (strcmp(family, titles[i][0]) == 0)
            return titles[i][1];
    return lettering_title(pool, text_or(family, "other"), "");
}

/* Maps each family to its probes, and each of those to the first run that has it and its index. */
static json_t *find_families(const struct page *page)
{
    json_t *families = pool_keep(page->pool, json_object());
    for (size_t run = 0; run < page->overlay.count; run++)
        for (size_t i = 0; i < page->overlay.results[run].probe_count; i++) {
            const char *name = page->overlay.results[run].probes[i].name;
            const char *family = family_of(name, page->pool);
            if (!json_object_get(families, family))
                json_object_set_new(families, family, json_object());
            json_t *probes = json_object_get(families, family);
            if (!json_object_get(probes, name))
                json_object_set_new(probes, name,
                                    json_pack("[II]", (json_int_t)run, (json_int_t)i));
        }
    return families;
}

void page_links(const struct page *page)
{
    json_t *families = find_families(page);
    size_t number = 0;
    fputs("<nav>\n", page->out);
    for (void *at = json_object_iter(families); at; at = json_object_iter_next(families, at))
        fprintf(page->out, "<a href=\"#section-%zu\">%s</a>\n", ++number,
                escape_html(page->pool, family_title(json_object_iter_key(at), page->pool)));
    fprintf(page->out, "<a href=\"#findings\">%s</a>\n<a href=\"#setup\">Set-up</a>\n</nav>\n",
            page->overlay.count > 1 ? "Ratios" : "All findings");
}

/* A finding over all runs: one value where they agree, each run's where they are few, or else
 * their range. `sample` is NULL where no run has a sound value. */
struct gathered {
    const struct finding *sample;
    const char *text;
};

static struct gathered gather(const struct page *page, const json_t *places)
{
    struct pool *pool = page->pool;
    const struct finding *sample = NULL;
    struct span span = span_empty();
    struct text_list each = {0};
    for (size_t run = 0; run < page->overlay.count; run++) {
        const struct finding *finding = ratios_finding(places, page->overlay.results, run);
        if (!finding_is_sound(finding) || (sample && strcmp(sample->unit, finding->unit) != 0))
            continue;
        sample = sample ? sample : finding;
        span_add(&span, finding->estimate.value);
        text_list_add(&each, pool, "%s (%s)",
                      lettering_measured(pool, finding->estimate.value, finding->unit),
                      page->overlay.names[run]);
    }
    if (!sample)
        return (struct gathered){0};
    const char *least = lettering_measured(pool, span.least, sample->unit);
    const char *most = lettering_measured(pool, span.most, sample->unit);
    if (each.count == page->overlay.count && strcmp(least, most) == 0)
        return (struct gathered){sample, least};
    return (struct gathered){sample, ratios_have_room(each.count)
                                         ? text_list_join(&each, pool, " or ")
                                         : pool_printf(pool, "%s to %s", least, most)};
}

static void write_advice(const struct page *page, const json_t *probes)
{
    struct pool *pool = page->pool;
    bool opened = false;
    for (void *at = json_object_iter(page->findings); at;
         at = json_object_iter_next(page->findings, at)) {
        struct gathered found = gather(page, json_object_iter_value(at));
        if (!found.sample || !found.sample->advice || !json_object_get(probes, found.sample->probe))
            continue;
        if (!opened)
            fputs("<div class=\"advice\">\n<h3>For writers of kernels</h3>\n<ul>\n", page->out);
        opened = true;
        const char *value = pool_printf(pool, "<b>%s</b>", escape_html(pool, found.text));
        fprintf(page->out, "<li>%s</li>\n",
                text_replace(pool, escape_html(pool, found.sample->advice), "{}", value));
    }
    fputs(opened ? "</ul>\n</div>\n" : "", page->out);
}

static void write_probe_findings(const struct page *page, const char *probe)
{
    bool opened = false;
    for (void *at = json_object_iter(page->findings); at;
         at = json_object_iter_next(page->findings, at)) {
        const json_t *places = json_object_iter_value(at);
        const struct finding *last =
            ratios_finding(places, page->overlay.results, json_array_size(places) - 1);
        struct gathered found =
            strcmp(last->probe, probe) == 0 ? gather(page, places) : (struct gathered){0};
        if (!found.sample)
            continue;
        fprintf(page->out, "%s<li>%s: <b>%s</b></li>\n", opened ? "" : "<ul class=\"found\">\n",
                escape_html(page->pool, text_or(found.sample->title, found.sample->id)),
                escape_html(page->pool, found.text));
        opened = true;
    }
    fputs(opened ? "</ul>\n" : "", page->out);
}

static void write_figures(const struct page *page, const struct probe_result *probe)
{
    for (size_t i = 0; i < page->charts.count; i++) {
        const struct chart *chart = &page->charts.items[i];
        if (strcmp(chart->probe->name, probe->name) != 0)
            continue;
        fprintf(page->out, "<figure><img alt=\"%s: %s against %s\" src=\"",
                escape_html(page->pool, probe->name), escape_html(page->pool, chart->metric->name),
                escape_html(page->pool, chart->probe->x.name));
        page_address(page, &page->drawings[i]);
        fputs("\">\n", page->out);
        page_element(page, "figcaption", "small", chart->fixed);
        fputs("</figure>\n", page->out);
    }
}

static void write_probe(const struct page *page, const struct probe_result *probe)
{
    struct text_list caveats = page_caveats(page, probe->name);
    fprintf(page->out, "<article>\n<h3>%s <code>%s</code></h3>\n<div>\n",
            escape_html(page->pool, lettering_title(page->pool, text_or(probe->summary, ""), "")),
            escape_html(page->pool, probe->name));
    write_figures(page, probe);
    fputs("</div>\n<div>\n", page->out);
    page_list(page, "caveats", &caveats);
    page_element(page, "p", NULL, probe->series_count ? probe->reading : NULL);
    write_probe_findings(page, probe->name);
    if (probe->method)
        fprintf(page->out, "<p class=\"small\"><b>Method.</b> %s</p>\n",
                escape_html(page->pool, probe->method));
    fputs("</div>\n</article>\n", page->out);
}

void page_sections(const struct page *page)
{
    json_t *families = find_families(page);
    size_t number = 0;
    for (void *at = json_object_iter(families); at; at = json_object_iter_next(families, at)) {
        json_t *probes = json_object_iter_value(at);
        fprintf(page->out, "<section id=\"section-%zu\">\n", ++number);
        page_element(page, "h2", NULL, family_title(json_object_iter_key(at), page->pool));
        write_advice(page, probes);
        for (void *each = json_object_iter(probes); each;
             each = json_object_iter_next(probes, each)) {
            const json_t *place = json_object_iter_value(each);
            const struct result *result =
                &page->overlay.results[json_integer_value(json_array_get(place, 0))];
            write_probe(page, &result->probes[json_integer_value(json_array_get(place, 1))]);
        }
        fputs("</section>\n", page->out);
    }
}
