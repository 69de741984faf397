#include "reports/summary/curves.h"
#include "reports/summary/screen.h"
#include "reports/summary/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A run of at most this many probes with curves prints them. */
enum { FEW_PROBES = 4 };

static struct text_list skipped_probes(const struct result *result, struct pool *pool)
{
    struct text_list skipped = {0};
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_SKIPPED)
            text_list_add(&skipped, pool, "%s skipped: %s", result->probes[i].name,
                          text_or(result->probes[i].reason, "no reason was recorded"));
    return skipped;
}

/* The set of reasons for which probes and points were skipped or failed. */
static json_t *reasons_of_measuring(const struct result *result, struct pool *pool)
{
    json_t *reasons = pool_keep(pool, json_object());
    for (size_t i = 0; i < result->probe_count; i++) {
        const struct probe_result *probe = &result->probes[i];
        if (probe->reason)
            json_object_set_new(reasons, probe->reason, json_true());
        for (size_t j = 0; j < probe->series_count; j++)
            for (size_t k = 0; k < probe->series[j].point_count; k++)
                if (probe->series[j].points[k].reason)
                    json_object_set_new(reasons, probe->series[j].points[k].reason, json_true());
    }
    return reasons;
}

/* A copy without the findings whose points --set left out. Such a finding is measured, not
 * inferred, and has no value although no skip or failure gave it its reason. */
static struct result without_findings_outside_sweep(const struct result *result, struct pool *pool)
{
    const json_t *reasons = reasons_of_measuring(result, pool);
    struct result kept = *result;
    kept.findings = pool_alloc(pool, result->finding_count, sizeof *kept.findings);
    kept.finding_count = 0;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding *finding = &result->findings[i];
        const struct probe_result *probe = result_probe(result, finding->probe);
        bool outside = isnan(finding->estimate.value) && finding->source == SOURCE_MEASURED &&
                       probe && json_object_size(probe->settings) &&
                       !json_object_get(reasons, text_or(finding->reason, ""));
        if (!outside)
            kept.findings[kept.finding_count++] = *finding;
    }
    return kept;
}

static void print_findings(const struct screen *screen, const struct result *result,
                           const struct text_list *skipped)
{
    struct table findings = summary_findings(result, screen->pool);
    struct text_list legend = summary_findings_legend(result, screen->pool);
    table_drop_empty_columns(&findings, screen->pool);
    fputs(result->finding_count || skipped->count ? "\n" : "", screen->out);
    if (result->finding_count)
        table_print_text(screen->out, &findings, screen->colour, screen->pool);
    screen_print_sentences(screen, &legend);
    for (size_t i = 0; i < skipped->count; i++)
        screen_print(screen, STYLE_PLAIN, skipped->items[i]);
}

static void print_how_to_see_more(const struct screen *screen, size_t findings, size_t skipped)
{
    struct pool *pool = screen->pool;
    const char *and_skipped =
        skipped ? pool_printf(pool, " and %zu skipped probe%s", skipped, skipped > 1 ? "s" : "")
                : "";
    screen_print(screen, STYLE_PLAIN,
                 pool_printf(pool, "'memstrata show --all' lists all %zu findings%s%s.", findings,
                             and_skipped, skipped ? "" : "; --probe NAME prints curves"));
}

static void print_run(const struct screen *screen, const struct result *result, bool all,
                      bool curves)
{
    struct pool *pool = screen->pool;
    struct summary summary = summary_make(result, pool);
    struct text_list skipped = skipped_probes(result, pool);

    /* Warnings come last, where they stay in sight, but they count against the screen first. */
    struct text warnings;
    struct screen later = {text_open(&warnings), screen->colour, pool};
    size_t lines = summary.table.row_count;
    for (size_t i = 0; i < summary.warnings.count; i++)
        lines += screen_print(&later, STYLE_WARNING,
                              pool_printf(pool, "Warning: %s", summary.warnings.items[i]));

    lines += screen_print(screen, STYLE_HEADING, summary.heading);
    table_print_text(screen->out, &summary.table, screen->colour, pool);
    lines += screen_print_sentences(screen, &summary.notes);

    bool printed_curves = false;
    for (size_t i = 0; curves && i < result->probe_count; i++)
        if (curves_exist(&result->probes[i])) {
            fputc('\n', screen->out);
            curves_print(screen, &result->probes[i], all);
            printed_curves = true;
        }

    struct result listed = all ? *result : without_findings_outside_sweep(result, pool);
    bool room = lines + 2 + listed.finding_count + 2 * skipped.count < SCREEN_ROWS;
    if (all || printed_curves || room)
        print_findings(screen, &listed, &skipped);
    else
        print_how_to_see_more(screen, result->finding_count, skipped.count);
    if (!curves && !all && room)
        fputs("'memstrata show --probe NAME' prints a probe's curves.\n", screen->out);
    fputs(text_close(&warnings, pool), screen->out);
}

void summary_print(FILE *out, const struct result *result, bool all, bool colour)
{
    size_t with_curves = 0;
    for (size_t i = 0; i < result->probe_count; i++)
        with_curves += curves_exist(&result->probes[i]);
    struct pool pool = {0};
    print_run(&(struct screen){out, colour, &pool}, result, all, with_curves <= FEW_PROBES);
    pool_free(&pool);
}

void summary_print_with_curves(FILE *out, const struct result *result, bool all, bool colour)
{
    struct pool pool = {0};
    print_run(&(struct screen){out, colour, &pool}, result, all, true);
    pool_free(&pool);
}

bool summary_wants_colour(FILE *out)
{
    return isatty(fileno(out)) && !text_or(getenv("NO_COLOR"), NULL) &&
           strcmp(text_or(getenv("TERM"), ""), "dumb") != 0;
}
