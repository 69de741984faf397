#include "reports/summary/screen.h"
#include "reports/summary/summary.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct text_list skipped_probes(const struct result *result, struct pool *pool)
{
    struct text_list skipped = {0};
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_SKIPPED)
            text_list_add(&skipped, pool, "%s skipped: %s", result->probes[i].name,
                          text_or(result->probes[i].reason, "no reason was recorded"));
    return skipped;
}

void summary_print(FILE *out, const struct result *result, bool all, bool colour)
{
    struct pool pool = {0};
    struct screen screen = {out, colour, &pool};
    struct summary summary = summary_make(result, &pool);
    struct text_list skipped = skipped_probes(result, &pool);

    /* Warnings come last, where they stay in sight, but they count against the screen first. */
    struct text warnings;
    struct screen later = {text_open(&warnings), colour, &pool};
    size_t lines = summary.table.row_count;
    for (size_t i = 0; i < summary.warnings.count; i++)
        lines += screen_print(&later, STYLE_WARNING,
                              pool_printf(&pool, "Warning: %s", summary.warnings.items[i]));

    lines += screen_print(&screen, STYLE_HEADING, summary.heading);
    table_print_text(out, &summary.table, colour, &pool);
    lines += screen_print_sentences(&screen, &summary.notes);

    /* A run of a few probes has room for all that it found. */
    if (all || lines + 2 + result->finding_count + 2 * skipped.count < SCREEN_ROWS) {
        struct table findings = summary_findings(result, &pool);
        struct text_list legend = summary_findings_legend(result, &pool);
        table_drop_empty_columns(&findings, &pool);
        fputc('\n', out);
        if (result->finding_count)
            table_print_text(out, &findings, colour, &pool);
        else
            fputs("This run has no findings; 'memstrata report' draws any curves.\n", out);
        screen_print_sentences(&screen, &legend);
        for (size_t i = 0; i < skipped.count; i++)
            screen_print(&screen, STYLE_PLAIN, skipped.items[i]);
    } else {
        fprintf(out, "'memstrata show --all' lists all %zu findings", result->finding_count);
        if (skipped.count)
            fprintf(out, " and %zu skipped probe%s", skipped.count, skipped.count > 1 ? "s" : "");
        fputs(".\n", out);
    }
    fputs(text_close(&warnings, &pool), out);
    pool_free(&pool);
}

bool summary_wants_colour(FILE *out)
{
    return isatty(fileno(out)) && !text_or(getenv("NO_COLOR"), NULL) &&
           strcmp(text_or(getenv("TERM"), ""), "dumb") != 0;
}
