#include "reports/gate/fleet/fleet.h"

#include <string.h>

/* GitHub takes 65,536 characters in a comment. The rest is left for the text around the verdict. */
enum { MOST_BYTES = 60000, MOST_LINES = 2000 };

static const char *and_more(size_t count, struct pool *pool)
{
    return pool_printf(pool, "... and %zu more, which --format json lists", count);
}

static struct text_list first_items(struct text_list list, size_t most, struct pool *pool)
{
    if (list.count <= most)
        return list;
    struct text_list kept = {0};
    for (size_t i = 0; i <= most; i++)
        text_list_add(&kept, pool, "%s", i < most ? list.items[i] : and_more(list.count - i, pool));
    return kept;
}

static struct table first_rows(struct table table, size_t most, struct pool *pool)
{
    if (table.row_count <= most + 1)
        return table;
    struct table kept = {.alignment = table.alignment};
    for (size_t row = 0; row <= most; row++)
        *table_add_row(&kept, pool) = table.rows[row];
    text_list_add(table_add_row(&kept, pool), pool, "%s",
                  and_more(table.row_count - 1 - most, pool));
    return kept;
}

static struct verdict shortened(struct verdict verdict, size_t most_lines, struct pool *pool)
{
    verdict.notes = first_items(verdict.notes, most_lines, pool);
    verdict.next_steps = first_items(verdict.next_steps, most_lines, pool);
    verdict.table = first_rows(verdict.table, most_lines, pool);
    verdict.folded = first_rows(verdict.folded, most_lines, pool);
    return verdict;
}

static bool fits(const struct verdict *verdict, size_t most_lines)
{
    struct pool pool = {0};
    struct verdict cut = shortened(*verdict, most_lines, &pool);
    struct text text;
    verdict_print(text_open(&text), &cut, VERDICT_MARKDOWN, &pool);
    size_t bytes = strlen(text_close(&text, &pool));
    pool_free(&pool);
    return bytes < MOST_BYTES;
}

void fleet_fit_markdown(struct verdict *verdict, struct pool *pool)
{
    /* Lists are grown and not shrunk, so that no trial prints far more than fits. */
    size_t most_lines = 0;
    for (size_t more = 1; more <= MOST_LINES && fits(verdict, more); more += more / 3 + 1)
        most_lines = more;
    *verdict = shortened(*verdict, most_lines, pool);
}
