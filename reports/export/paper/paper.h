/* The table that a paper prints: the levels and their quantities run down, and the runs across.
 * docs/export.md describes it. All text here is plain, until a printer escapes it. */
#pragma once

#include "reports/base/failure.h"
#include "reports/base/text.h"
#include "reports/result/result.h"
#include "reports/summary/levels.h"
#include "reports/summary/repeats.h"

/* After the quantity of a row whose values were not all measured alike. */
#define PAPER_OTHER_METHOD "†"
/* In place of a value. */
#define PAPER_NO_VALUE "–"
/* Of the column that follows a median of runs. */
#define PAPER_SPREAD_TITLE "±%"

/* What the user chose. A zeroed request gives the whole hierarchy. */
struct paper_request {
    struct text_list only, ignore; /* each item is a pattern, or several with commas between them */
    enum latency_unit latency;
    const char *caption;     /* NULL for one that names the runs */
    const char *latex_label; /* the key for \ref */
};

struct paper_row {
    const struct finding_level *level; /* NULL for a finding outside the hierarchy */
    const char *title;                 /* such as "Latency" or, with no level, the finding's own */
    const struct finding **findings;   /* by run; NULL where a run has none */

    /* By run: where its finding is of one part of the level, that of another part; else NULL. */
    const struct finding **other_parts;

    /* paper_fill_cells sets the rest. */
    const char *quantity; /* the title with its unit, such as "Latency (cycles)" */
    const char **cells;   /* by run */
    const char **spreads; /* by run: the cell under PAPER_SPREAD_TITLE, if the run is a median */
    const char *last;     /* the cell under `last_title` */
    bool other_method, in_ns;
};

/* A copy with fewer rows or runs is a part of the table, which can be printed by itself. */
struct paper {
    const struct result *results;
    const char **names;        /* by run */
    size_t first_run, end_run; /* the runs to print: from the first, and before the end */
    struct paper_row *rows;    /* those with a level come first */
    size_t row_count;
    const char *caption;
    const char *last_title; /* of a column after the runs', such as "Ratio"; NULL for none */
};

/* Fails if a pattern matches nothing, or if the patterns leave no row. */
bool paper_make(struct paper *paper, const struct result *results, const char **names, size_t count,
                const struct paper_request *request, struct pool *pool, struct failure *failure);

/* What the runs measured, what the signs in the rows mean, and what to know before trusting them.
 */
struct text_list paper_notes(const struct paper *paper, struct pool *pool);

void paper_print_markdown(FILE *out, const struct paper *paper, struct pool *pool);
/* One float, unless the table is too large for a page. */
void paper_print_latex(FILE *out, const struct paper *paper, const char *label, struct pool *pool);

static inline bool paper_has_spread(const struct paper *paper, size_t run)
{
    return repeats_are_merged(&paper->results[run]);
}

/* Whether a row is the first of its level, or the first with none. */
bool paper_starts_group(const struct paper *paper, size_t row);

/* The rest is the steps by which paper_make builds the table, in their order. */

/* Adds a row for each quantity of each level, and then one for each other finding. */
void paper_add_rows(struct paper *paper, struct pool *pool);
/* Keeps the rows that --only and --ignore choose. */
bool paper_choose_rows(struct paper *paper, const struct paper_request *request, struct pool *pool,
                       struct failure *failure);
void paper_fill_cells(struct paper *paper, enum latency_unit latency, struct pool *pool);

/* The first finding that a row of the whole table has. Every row has one. */
static inline const struct finding *paper_first_finding(const struct paper_row *row)
{
    const struct finding **finding = row->findings;
    while (!*finding)
        finding++;
    return *finding;
}
