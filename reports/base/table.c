#include "reports/base/table.h"

#include "reports/base/escape.h"

#include <string.h>

struct text_list *table_add_row(struct table *table, struct pool *pool)
{
    return POOL_APPEND(pool, table->rows, table->row_count);
}

void table_add_cells(struct table *table, struct pool *pool, const char *const *cells)
{
    struct text_list *row = table_add_row(table, pool);
    for (size_t column = 0; table->alignment[column]; column++)
        text_list_add(row, pool, "%s", text_or(cells[column], ""));
}

static const char *cell(const struct table *table, size_t row, size_t column)
{
    return column < table->rows[row].count ? table->rows[row].items[column] : "";
}

void table_drop_empty_columns(struct table *table, struct pool *pool)
{
    char *alignment = pool_alloc(pool, strlen(table->alignment) + 1, 1);
    struct text_list *rows = pool_alloc(pool, 2 * table->row_count, sizeof *rows);
    size_t kept = 0;
    for (size_t column = 0; table->alignment[column]; column++) {
        bool used = false;
        for (size_t row = 1; row < table->row_count; row++)
            used |= *cell(table, row, column) != '\0';
        if (!used)
            continue;
        alignment[kept++] = table->alignment[column];
        for (size_t row = 0; row < table->row_count; row++)
            text_list_add(&rows[row], pool, "%s", cell(table, row, column));
    }
    *table = (struct table){alignment, rows, table->row_count};
}

void table_print_text(FILE *out, const struct table *table, bool colour, struct pool *pool)
{
    size_t columns = strlen(table->alignment);
    size_t *widths = pool_alloc(pool, columns, sizeof *widths);
    for (size_t row = 0; row < table->row_count; row++)
        for (size_t column = 0; column < columns; column++)
            if (widths[column] < text_length(cell(table, row, column)))
                widths[column] = text_length(cell(table, row, column));

    for (size_t row = 0; row < table->row_count; row++) {
        bool bold = colour && row == 0;
        fputs(bold ? "\033[1m" : "", out);
        size_t blanks = 0; /* printed only before text, so that no line ends in spaces */
        for (size_t column = 0; column < columns; column++) {
            const char *text = cell(table, row, column);
            size_t slack = widths[column] - text_length(text);
            size_t before = table->alignment[column] == 'r' ? slack : 0;
            blanks += before;
            if (*text) {
                fprintf(out, "%*s%s", (int)blanks, "", escape_terminal(pool, text));
                blanks = 0;
            }
            blanks += slack - before + 2;
        }
        fputs(bold ? "\033[0m\n" : "\n", out);
    }
}

void table_print_markdown(FILE *out, const struct table *table, struct pool *pool)
{
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; table->alignment[column]; column++)
            fprintf(out, "| %s ", escape_markdown(pool, cell(table, row, column)));
        fputs("|\n", out);
        if (row > 0)
            continue;
        for (const char *side = table->alignment; *side; side++)
            fputs(*side == 'r' ? "|---:" : "|---", out);
        fputs("|\n", out);
    }
}

void table_print_latex(FILE *out, const struct table *table, struct pool *pool)
{
    static escape_table columns = {['w'] = "p{0.35\\linewidth}"};
    fprintf(out, "\\begin{tabular}{@{}%s@{}}\n\\toprule\n",
            escape_with(pool, table->alignment, columns));
    for (size_t row = 0; row < table->row_count; row++) {
        /* booktabs' rules would take a row's opening parenthesis for their argument. */
        fputs(*cell(table, row, 0) == '(' ? "{}" : "", out);
        for (size_t column = 0; table->alignment[column]; column++)
            fprintf(out, "%s%s", column ? " & " : "", escape_latex(pool, cell(table, row, column)));
        fputs(row == 0 ? " \\\\\n\\midrule\n" : " \\\\\n", out);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", out);
}

void table_print_html(FILE *out, const struct table *table, struct pool *pool)
{
    fputs("<div class=\"table\"><table>\n", out);
    for (size_t row = 0; row < table->row_count; row++) {
        const char *tag = row == 0 ? "th" : "td";
        fputs("<tr>", out);
        for (size_t column = 0; table->alignment[column]; column++)
            fprintf(out, "<%s%s>%s</%s>", tag,
                    table->alignment[column] == 'r' ? " class=\"number\"" : "",
                    escape_html(pool, cell(table, row, column)), tag);
        fputs("</tr>\n", out);
    }
    fputs("</table></div>\n", out);
}
