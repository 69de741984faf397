/* A paper's table in Markdown. */
#include "reports/base/escape.h"
#include "reports/base/table.h"
#include "reports/export/paper/paper.h"

#include <string.h>

static void add_row(struct table *table, const struct paper *paper, const char *level,
                    const char *quantity, const char *const *cells, const char *const *spreads,
                    const char *last, struct pool *pool)
{
    struct text_list *row = table_add_row(table, pool);
    if (paper->rows[0].level)
        text_list_add(row, pool, "%s", level);
    text_list_add(row, pool, "%s", quantity);
    for (size_t run = paper->first_run; run < paper->end_run; run++) {
        text_list_add(row, pool, "%s", cells[run]);
        if (paper_has_spread(paper, run))
            text_list_add(row, pool, "%s", spreads ? spreads[run] : PAPER_SPREAD_TITLE);
    }
    if (paper->last_title)
        text_list_add(row, pool, "%s", last);
}

static struct table table_of(const struct paper *paper, struct pool *pool)
{
    struct table table = {0};
    add_row(&table, paper, "Level", "Quantity", paper->names, NULL, paper->last_title, pool);
    for (size_t i = 0; i < paper->row_count; i++) {
        const struct paper_row *row = &paper->rows[i];
        const char *level = row->level ? row->level->name : "Other";
        const char *mark = row->other_method ? PAPER_OTHER_METHOD : "";
        add_row(&table, paper, paper_starts_group(paper, i) ? level : "",
                pool_printf(pool, "%s%s", row->quantity, mark), row->cells, row->spreads, row->last,
                pool);
    }
    size_t columns = table.rows[0].count;
    char *alignment = memset(pool_alloc(pool, columns + 1, 1), 'r', columns);
    table.alignment = memset(alignment, 'l', paper->rows[0].level ? 2 : 1);
    return table;
}

void paper_print_markdown(FILE *out, const struct paper *paper, struct pool *pool)
{
    fprintf(out, "### %s\n\n", escape_markdown(pool, paper->caption));
    if (paper->row_count) {
        struct table table = table_of(paper, pool);
        table_print_markdown(out, &table, pool);
        fputc('\n', out);
    }
    struct text_list notes = paper_notes(paper, pool);
    for (size_t i = 0; i < notes.count; i++)
        fprintf(out, "- %s\n", escape_markdown(pool, notes.items[i]));
}
