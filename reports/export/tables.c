/* Markdown and LaTeX: a table for a paper, one run's summary, or every finding. */
#include "reports/base/escape.h"
#include "reports/export/export.h"
#include "reports/export/paper/latex_letters.h"
#include "reports/result/device_words.h"
#include "reports/result/names.h"
#include "reports/result/read.h"
#include "reports/summary/provenance.h"
#include "reports/summary/ratios.h"
#include "reports/summary/repeats.h"
#include "reports/summary/summary.h"

/* A float cannot break across pages, and a page has room for the first run and two more. */
enum { LATEX_ROWS = 40, LATEX_OTHER_RUNS = 2 };

/* Ratios need every run at once, and a table with a column for each stops being readable. */
enum { MOST_FILES = 200 };

struct tables {
    struct result *results; /* without their curves */
    size_t count;
    struct repeats repeats; /* for a paper, which has no `results` until all are added */
    struct paper paper;     /* if the job asks for it */
};

struct captioned {
    const char *caption;
    struct table table;
    struct text_list notes;
};

typedef void table_printer(FILE *out, const struct captioned *captioned, struct pool *pool);

static void print_markdown(FILE *out, const struct captioned *captioned, struct pool *pool)
{
    fprintf(out, "### %s\n\n", escape_markdown(pool, captioned->caption));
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

/* Such as "Driver 580.1; one run." */
static void add_origin(struct text_list *notes, const struct result *result, const char *run,
                       struct pool *pool)
{
    text_list_add(notes, pool, "%s%sDriver %s; %s.", run, *run ? ": " : "",
                  text_or(fact_text(result->device, "driver"), "unknown"),
                  repeats_in_words(result, pool));
}

static struct captioned one_run(const struct result *result, bool findings, struct pool *pool)
{
    struct summary summary = summary_make(result, pool);
    struct captioned captioned = {summary.heading, summary.table, summary.notes};
    if (findings || !summary.table.row_count)
        captioned = (struct captioned){captioned.caption, summary_findings(result, pool),
                                       summary_findings_legend(result, pool)};
    add_origin(&captioned.notes, result, "", pool);
    text_list_add(&captioned.notes, pool, "%s", provenance_sentence(result, 1, pool));
    add_warnings(&captioned.notes, &summary, "", pool);
    return captioned;
}

/* The first run beside `count` others, from `first` on. */
static struct captioned several_runs(const struct export_job *job, const char **names, size_t first,
                                     size_t count, struct pool *pool)
{
    const struct tables *tables = job->state;
    struct result *results = pool_alloc(pool, count + 1, sizeof *results);
    const char **chosen = pool_alloc(pool, count + 1, sizeof *chosen);
    struct captioned captioned = {.caption =
                                      pool_printf(pool, "Findings, with ratios to %s", names[0])};
    for (size_t i = 0; i <= count; i++) {
        size_t run = i ? first + i - 1 : 0;
        results[i] = tables->results[run];
        chosen[i] = names[run];
        struct summary summary = summary_make(&results[i], pool);
        add_origin(&captioned.notes, &results[i], names[run], pool);
        add_warnings(&captioned.notes, &summary, names[run], pool);
    }
    text_list_add(&captioned.notes, pool, "%s", provenance_sentence(results, count + 1, pool));
    captioned.table = ratios_table(results, chosen, count + 1, ratios_have_room(count + 1), pool);
    return captioned;
}

static void print_tables(FILE *out, const struct export_job *job, const char **names,
                         table_printer *print, size_t others_in_a_table)
{
    const struct tables *tables = job->state;
    if (tables->count == 1) {
        struct captioned captioned = one_run(tables->results, job->findings, job->pool);
        print(out, &captioned, job->pool);
    }
    for (size_t first = 1; first < tables->count; first += others_in_a_table) {
        struct pool pool = {0};
        struct captioned captioned = several_runs(
            job, names, first, smaller(tables->count - first, others_in_a_table), &pool);
        print(out, &captioned, &pool);
        pool_free(&pool);
    }
}

/* Keeps a copy without the curves, which are most of a result's memory. */
static bool add_run(struct export_job *job, const struct result *result, struct pool *scratch,
                    struct failure *failure)
{
    (void)failure;
    struct tables *tables = job->state;
    struct result abridged = *result;
    abridged.probes = pool_alloc(scratch, result->probe_count, sizeof *abridged.probes);
    for (size_t i = 0; i < result->probe_count; i++) {
        abridged.probes[i] = result->probes[i];
        abridged.probes[i].series_count = 0;
    }
    tables->repeats.pool = job->pool;
    struct result *place = job->paper ? repeats_add(&tables->repeats, &abridged, job->card)
                                      : POOL_APPEND(job->pool, tables->results, tables->count);
    if (place) {
        *place = result_copy(job->pool, &abridged);
        place->path = text_copy(job->pool, result->path);
    }
    return true;
}

static bool line_up(struct export_job *job, const char **names, struct failure *failure)
{
    struct tables *tables = job->state;
    if (job->paper) {
        tables->results = repeats_merge(&tables->repeats);
        tables->count = tables->repeats.count;
        names = names_of_runs(tables->results, tables->count, job->pool);
    }
    device_unify_names(tables->results, tables->count, job->pool);
    return !job->paper || paper_make(&tables->paper, tables->results, names, tables->count,
                                     job->paper, job->pool, failure);
}

static void write_markdown(struct export_job *job, const char **names, FILE *out)
{
    const struct tables *tables = job->state;
    if (job->paper)
        paper_print_markdown(out, &tables->paper, job->pool);
    else
        print_tables(out, job, names, print_markdown, job->run_count);
}

static void write_latex(struct export_job *job, const char **names, FILE *out)
{
    const struct tables *tables = job->state;
    struct text text;
    FILE *floats = text_open(&text);
    if (job->paper)
        paper_print_latex(floats, &tables->paper, job->paper->latex_label, job->pool);
    else
        print_tables(floats, job, names, print_latex, LATEX_OTHER_RUNS);
    const char *body = text_close(&text, job->pool);
    const char *letters = latex_letters_for(body, job->pool);
    fprintf(out, "%% Written by memstrata. Needs \\usepackage{booktabs}.\n%s%s%s", letters,
            *letters ? "%\n" : "", body);
}

const struct export_format export_markdown = {
    .most_files = MOST_FILES,
    .has_tables = true,
    .state_bytes = sizeof(struct tables),
    .add = add_run,
    .finish = line_up,
    .write = write_markdown,
};

const struct export_format export_latex = {
    .most_files = MOST_FILES,
    .has_tables = true,
    .state_bytes = sizeof(struct tables),
    .add = add_run,
    .finish = line_up,
    .write = write_latex,
};
