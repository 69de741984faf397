/* The steps by which paper_make builds the table, in their order. */
#pragma once

#include "reports/export/paper/paper.h"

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
