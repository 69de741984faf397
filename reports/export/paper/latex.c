/* A paper's table in LaTeX, with no package but booktabs. */
#include "reports/base/escape.h"
#include "reports/export/paper/latex_letters.h"
#include "reports/export/paper/layout.h"

#include <string.h>

#define DAGGER "$^\\dagger$"

/* The table's own signs are written in ASCII, which needs no further font. */
static const char *latex_text(const char *text, struct pool *pool)
{
    size_t mark_bytes = strlen(PAPER_OTHER_METHOD);
    if (strcmp(text, PAPER_NO_VALUE) == 0)
        return "--";
    if (strncmp(text, PAPER_OTHER_METHOD, mark_bytes) == 0)
        return pool_printf(pool, DAGGER "%s", escape_latex(pool, text + mark_bytes));
    return text_replace(pool, escape_latex(pool, text), "±", "$\\pm$");
}

static void print_name(FILE *out, const struct text_list *lines, struct pool *pool)
{
    fputs(lines->count > 1 ? " & \\begin{tabular}[b]{@{}r@{}}" : " & ", out);
    for (size_t i = 0; i < lines->count; i++)
        fprintf(out, "%s%s", i ? "\\\\" : "", escape_latex(pool, lines->items[i]));
    fputs(lines->count > 1 ? "\\end{tabular}" : "", out);
}

static void print_heading(FILE *out, const struct paper_layout *layout, struct pool *pool)
{
    const struct paper *paper = &layout->part;
    fputs("\\begin{tabular*}{\\linewidth}{@{\\extracolsep{\\fill}}l", out);
    fputs(paper->rows[0].level ? "l" : "", out);
    for (size_t run = paper->first_run; run < paper->end_run; run++)
        fputs(paper_has_spread(paper, run) ? "rr" : "r", out);
    fprintf(out, "%s@{}}\n\\toprule\n%sQuantity", paper->last_title ? "r" : "",
            paper->rows[0].level ? "Level & " : "");
    for (size_t run = paper->first_run; run < paper->end_run; run++) {
        print_name(out, &layout->headings[run], pool);
        if (paper_has_spread(paper, run))
            fprintf(out, " & %s", latex_text(PAPER_SPREAD_TITLE, pool));
    }
    if (paper->last_title)
        fprintf(out, " & %s", paper->last_title);
    fputs(" \\\\\n\\midrule\n", out);
}

static void print_row(FILE *out, const struct paper_layout *layout, size_t index, struct pool *pool)
{
    const struct paper *paper = &layout->part;
    const struct paper_row *row = &paper->rows[index];
    bool starts_group = paper_starts_group(paper, index);
    const char *quantity = pool_printf(pool, "%s%s", escape_latex(pool, row->quantity),
                                       row->other_method ? DAGGER : "");
    if (index > 0 && starts_group)
        fputs(row->level ? "\\addlinespace[2pt]\n" : "\\midrule\n", out);
    if (row->level)
        fprintf(out, "%s & %s", starts_group ? escape_latex(pool, row->level->name) : "", quantity);
    else /* \multicolumn cannot hold the definition with which escape_latex guards rare characters.
          */
        fprintf(out, "%s\\parbox[t]{%.0fpt}{\\raggedright\\hangindent=1em\\strut %s\\strut}\\hfil",
                paper->rows[0].level ? "\\multispan{2}" : "",
                floor(layout->titles_pt * layout->font->scale), quantity);
    for (size_t run = paper->first_run; run < paper->end_run; run++) {
        fprintf(out, " & %s", latex_text(row->cells[run], pool));
        if (paper_has_spread(paper, run))
            fprintf(out, " & %s", row->spreads[run]);
    }
    if (paper->last_title)
        fprintf(out, " & %s", escape_latex(pool, row->last));
    fputs(" \\\\\n", out);
}

/* `names` are the runs' own, which a heading may have had no room for. */
static void print_notes(FILE *out, const struct paper *part, const char **names, struct pool *pool)
{
    fputs("\\par\\smallskip\\scriptsize\\raggedright\n", out);
    for (size_t run = part->first_run; run < part->end_run; run++)
        if (part->names[run] != names[run] &&
            !strstr(fact_text(part->results[run].device, "name"), names[run]))
            fprintf(out, "%s is %s.\n", part->names[run], escape_latex(pool, names[run]));
    struct text_list notes = paper_notes(part, pool);
    for (size_t i = 0; i < notes.count; i++)
        fprintf(out, "%s\n", latex_text(notes.items[i], pool));
}

/* Only the first float has the label, and an entry in a list of tables. */
static void print_caption(FILE *out, const char *caption, const char *label, struct pool *pool)
{
    const char *text = escape_latex(pool, caption);
    /* Rare characters need definitions, which cannot move into that list. */
    bool listed = label && !strstr(text, "\\def") && !*latex_letters_for(text, pool);
    fprintf(out, "\\caption%s{%s%s}\n", listed ? "" : "[]", text, label ? "" : " (continued)");
    if (label)
        fprintf(out, "\\label{%s}\n", label);
}

void paper_print_latex(FILE *out, const struct paper *paper, const char *label, struct pool *pool)
{
    struct floats floats = layout_floats(paper, pool);
    for (size_t i = 0; i < floats.count; i++) {
        const struct paper_layout *layout = &floats.items[i];
        const char *environment = layout->whole_page ? "table*" : "table";
        fprintf(out, "\\begin{%s}\n", environment);
        print_caption(out, paper->caption, i == 0 ? label : NULL, pool);
        fprintf(out, "\\smallskip\\%s\\setlength{\\tabcolsep}{%gpt}\n", layout->font->command,
                LAYOUT_GAP_PT / 2.0);
        if (layout->part.row_count) {
            print_heading(out, layout, pool);
            for (size_t row = 0; row < layout->part.row_count; row++)
                print_row(out, layout, row, pool);
            fputs("\\bottomrule\n\\end{tabular*}\n", out);
        }
        print_notes(out, &layout->part, paper->names, pool);
        fprintf(out, "\\end{%s}\n", environment);
    }
}
