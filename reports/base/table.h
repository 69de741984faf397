/* Rows of plain text, printed for a terminal, Markdown, LaTeX or HTML. Printing escapes them. */
#pragma once

#include "reports/base/text.h"

#include <stdbool.h>

/* The first row is the heading. A zeroed table, with its alignment set, is empty. */
struct table {
    const char *alignment; /* for each column 'l', 'r', or 'w' for prose that may wrap */
    struct text_list *rows;
    size_t row_count;
};

/* A new row, to be filled with text_list_add. It may move when the next one is added. */
struct text_list *table_add_row(struct table *table, struct pool *pool);
/* A new row of the given cells, one for each column. */
void table_add_cells(struct table *table, struct pool *pool, const char *const *cells);
/* Leaves out each column that is empty below its heading. */
void table_drop_empty_columns(struct table *table, struct pool *pool);

void table_print_text(FILE *out, const struct table *table, bool colour, struct pool *pool);
void table_print_markdown(FILE *out, const struct table *table, struct pool *pool);
/* A booktabs tabular. */
void table_print_latex(FILE *out, const struct table *table, struct pool *pool);
void table_print_html(FILE *out, const struct table *table, struct pool *pool);
