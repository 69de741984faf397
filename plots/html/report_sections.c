#include "plots/html/report_parts.h"
#include "plots/parts/captions.h"

#include <string.h>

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
enum claim { HAS_FIGURE = 1, GIVES_ADVICE = 2, GIVES_LEVEL = 4, HAS_MARKS = 8, SAYS_SO = 16 };

/* The sum of the probe's claims in any run; 0 if it has no figure. */
static unsigned claims_of(const struct report *report, const char *name)
{
    if (report_first_chart(report, name) == report->charts.count)
        return 0;
    unsigned claims = HAS_FIGURE;
    for (size_t run = 0; run < report->overlay.count; run++) {
        const struct result *result = &report->overlay.results[run];
        const struct probe_result *probe = result_probe(result, name);
        if (!probe)
            continue;
        if (probe->leads)
            return SAYS_SO;
        claims |= probe->mark_count ? HAS_MARKS : 0U;
        for (size_t i = 0; i < result->finding_count; i++) {
            const struct finding *finding = &result->findings[i];
            if (strcmp(finding->probe, name) == 0)
                claims |= (finding->traits.level.name ? GIVES_LEVEL : 0U) |
                          (finding->advice ? GIVES_ADVICE : 0U);
        }
    }
    return claims;
}

/* For each of the section's probes, whether it leads: those that say so or, where none does, those
 * with the best claims. Of equals, the earlier one leads. */
static const bool *choose_leads(const struct report *report, const struct section *section)
{
    bool *leads = pool_alloc(report->pool, section->probe_count, sizeof *leads);
    unsigned *claims = pool_alloc(report->pool, section->probe_count, sizeof *claims);
    unsigned least = HAS_FIGURE;
    for (size_t i = 0; i < section->probe_count; i++) {
        claims[i] = claims_of(report, section->probes[i].name);
        least = claims[i] == SAYS_SO ? SAYS_SO : least;
    }
    for (size_t chosen = 0; chosen < MOST_LEADS; chosen++) {
        size_t best = 0;
        for (size_t i = 1; i < section->probe_count; i++)
            best = claims[i] > claims[best] ? i : best;
        leads[best] |= claims[best] >= least;
        claims[best] = 0;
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
                report_leading_figure(report, &section->probes[k]);
        report_advice(report, section);
        fputs("</div>\n", out);
        for (size_t k = 0; k < section->probe_count; k++)
            report_probe(report, &section->probes[k], leads[k]);
        fputs("</section>\n", out);
    }
}
