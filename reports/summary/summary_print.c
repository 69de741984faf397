#include "reports/summary/summary.h"

#include "reports/base/escape.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SCREEN_COLUMNS = 80, SCREEN_ROWS = 24 };

/* Breaks at blanks, and returns how many lines it took. */
static size_t print_wrapped(FILE *out, const char *text, const char *style, struct pool *pool)
{
    char *words = pool_printf(pool, "%s", escape_terminal(pool, text));
    size_t lines = 1;
    size_t column = 0;
    fputs(style ? style : "", out);
    for (const char *word; (word = strsep(&words, " "));) {
        if (column && column + 1 + text_length(word) > SCREEN_COLUMNS) {
            fputs("\n ", out);
            column = 1;
            lines++;
        }
        fprintf(out, "%s%s", column ? " " : "", word);
        column += text_length(word) + (column > 0);
    }
    fputs(style ? "\033[0m\n" : "\n", out);
    return lines;
}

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
    struct summary summary = summary_make(result, &pool);
    struct text_list skipped = skipped_probes(result, &pool);

    /* Warnings come last, where they stay in sight, but they count against the screen first. */
    struct text warnings;
    text_open(&warnings);
    size_t lines = summary.table.row_count;
    for (size_t i = 0; i < summary.warnings.count; i++)
        lines += print_wrapped(warnings.out,
                               pool_printf(&pool, "Warning: %s", summary.warnings.items[i]),
                               colour ? "\033[33m" : NULL, &pool);

    lines += print_wrapped(out, summary.heading, colour ? "\033[1m" : NULL, &pool);
    table_print_text(out, &summary.table, colour, &pool);
    for (size_t i = 0; i < summary.notes.count; i++)
        lines += print_wrapped(out, summary.notes.items[i], NULL, &pool);

    /* A run of a few probes has room for all that it found. */
    if (all || lines + 2 + result->finding_count + 2 * skipped.count < SCREEN_ROWS) {
        struct table findings = summary_findings(result, &pool);
        table_drop_empty_columns(&findings, &pool);
        fputc('\n', out);
        if (result->finding_count)
            table_print_text(out, &findings, colour, &pool);
        else
            fputs("This run has no findings; 'memstrata report' draws any curves.\n", out);
        for (size_t i = 0; i < skipped.count; i++)
            print_wrapped(out, skipped.items[i], NULL, &pool);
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
