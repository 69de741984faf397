#include "reports/export/paper/paper.h"

static const char *default_caption(const struct paper *paper, struct pool *pool)
{
    enum { MOST_LETTERS_OF_NAMES = 40 };
    size_t count = paper->end_run;
    bool only_levels = paper->row_count && paper->rows[paper->row_count - 1].level;
    const char *subject = only_levels ? "Memory hierarchy" : "Memory system";
    const char *names = paper->names[count - 1];
    size_t runs = 0;
    for (size_t run = 0; run < count; run++)
        runs += paper_has_spread(paper, run) ? paper->results[run].run.merged_runs : 1;
    if (count > 1)
        names = pool_printf(
            pool, "%s and %s",
            text_list_join(&(struct text_list){paper->names, count - 1}, pool, ", "), names);
    if (count > 1 && text_length(names) > MOST_LETTERS_OF_NAMES)
        return pool_printf(pool, "%s, as measured in %zu runs", subject, runs);
    return pool_printf(pool, "%s of %s", subject, names);
}

bool paper_make(struct paper *paper, const struct result *results, const char **names, size_t count,
                const struct paper_request *request, struct pool *pool, struct failure *failure)
{
    *paper = (struct paper){results, names, .end_run = count};
    paper_add_rows(paper, pool);
    if (!paper_choose_rows(paper, request, pool, failure))
        return false;
    paper_fill_cells(paper, request->latency, pool);
    paper->caption = text_or(request->caption, default_caption(paper, pool));
    return true;
}

bool paper_starts_group(const struct paper *paper, size_t row)
{
    return row == 0 || paper->rows[row].level != paper->rows[row - 1].level;
}
