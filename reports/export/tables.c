/* Markdown and LaTeX: the same tables, in two notations. */
#include "reports/base/escape.h"
#include "reports/export/export.h"
#include "reports/result/names.h"
#include "reports/summary/ratios.h"
#include "reports/summary/summary.h"

#include <string.h>

/* A float cannot break across pages, and a page has room for the first run and two more. */
enum { LATEX_ROWS = 40, LATEX_OTHER_RUNS = 2 };

struct captioned {
    const char *caption;
    struct table table;
    struct text_list notes;
};

typedef void table_printer(FILE *out, const struct captioned *captioned, struct pool *pool);

static void print_markdown(FILE *out, const struct captioned *captioned, struct pool *pool)
{
    fprintf(out, "%s### %s\n\n", ftell(out) > 0 ? "\n" : "",
            escape_markdown(pool, captioned->caption));
    table_print_markdown(out, &captioned->table, pool);
    for (size_t i = 0; i < captioned->notes.count; i++)
        fprintf(out, "%s- %s\n", i ? "" : "\n", escape_markdown(pool, captioned->notes.items[i]));
}

static void print_latex(FILE *out, const struct captioned *captioned, struct pool *pool)
{
    const struct table *table = &captioned->table;
    for (size_t first = 1; first == 1 || first < table->row_count; first += LATEX_ROWS) {
        struct table part = {.alignment = table->alignment};
        *table_add_row(&part, pool) = table->rows[0];
        for (size_t row = first; row < first + LATEX_ROWS && row < table->row_count; row++)
            *table_add_row(&part, pool) = table->rows[row];
        fprintf(out, "\\begin{table*}\n\\centering\\small\n\\caption[]{%s%s}\\smallskip\n",
                escape_latex(pool, captioned->caption), first > 1 ? " (continued)" : "");
        table_print_latex(out, &part, pool);
        if (captioned->notes.count && first + LATEX_ROWS >= table->row_count)
            fprintf(out, "\\par\\smallskip\\footnotesize %s\n",
                    escape_latex(pool, text_list_join(&captioned->notes, pool, " ")));
        fputs("\\end{table*}\n", out);
    }
}

static void add_warnings(struct text_list *notes, const struct summary *summary, const char *run,
                         struct pool *pool)
{
    for (size_t i = 0; i < summary->warnings.count; i++)
        text_list_add(notes, pool, "Warning%s%s: %s", *run ? " for " : "", run,
                      summary->warnings.items[i]);
}

static struct captioned one_run(const struct result *result, const char *name, bool findings,
                                struct pool *pool)
{
    struct summary summary = summary_make(result, pool);
    struct captioned captioned = {summary.heading, summary.table, summary.notes};
    if (name && !strstr(summary.heading, name))
        captioned.caption = pool_printf(pool, "%s: %s", name, summary.heading);
    if (findings || !summary.table.row_count)
        captioned = (struct captioned){captioned.caption, summary_findings(result, pool), {0}};
    add_warnings(&captioned.notes, &summary, "", pool);
    return captioned;
}

/* The first run beside `count` others, from `first` on. */
static struct captioned several_runs(const struct export_request *request, const char **names,
                                     size_t first, size_t count, struct pool *pool)
{
    struct result *results = pool_alloc(pool, count + 1, sizeof *results);
    const char **chosen = pool_alloc(pool, count + 1, sizeof *chosen);
    struct captioned captioned = {.caption =
                                      pool_printf(pool, "Findings, with ratios to %s", names[0])};
    for (size_t i = 0; i <= count; i++) {
        size_t run = i ? first + i - 1 : 0;
        results[i] = request->results[run];
        chosen[i] = names[run];
        struct summary summary = summary_make(&results[i], pool);
        if (request->findings)
            add_warnings(&captioned.notes, &summary, names[run], pool);
    }
    captioned.table = ratios_table(results, chosen, count + 1, ratios_have_room(count + 1), pool);
    return captioned;
}

static void print_tables(FILE *out, const struct export_request *request, table_printer *print,
                         size_t others_in_a_table, struct pool *pool)
{
    const char **names = names_of_runs(request->results, request->count, pool);
    bool several = request->count > 1;
    for (size_t run = 0; run < request->count && !(several && request->findings); run++) {
        struct captioned captioned =
            one_run(&request->results[run], several ? names[run] : NULL, request->findings, pool);
        print(out, &captioned, pool);
    }
    for (size_t first = 1; first < request->count; first += others_in_a_table) {
        size_t left = request->count - first;
        struct captioned captioned = several_runs(
            request, names, first, left < others_in_a_table ? left : others_in_a_table, pool);
        print(out, &captioned, pool);
    }
}

bool export_markdown(FILE *out, const struct export_request *request, struct pool *pool,
                     struct failure *failure)
{
    (void)failure;
    print_tables(out, request, print_markdown, request->count, pool);
    return true;
}

bool export_latex(FILE *out, const struct export_request *request, struct pool *pool,
                  struct failure *failure)
{
    (void)failure;
    fputs("% Written by memstrata. Needs \\usepackage{booktabs}.\n", out);
    print_tables(out, request, print_latex, LATEX_OTHER_RUNS, pool);
    return true;
}
