/* A run at a glance: one table from registers to host. */
#pragma once

#include "reports/base/table.h"
#include "reports/result/result.h"

/* Fits 80 by 24 characters, unless much went wrong. `all` adds every finding. */
void summary_print(FILE *out, const struct result *result, bool all, bool colour);

/* Whether `out` is a terminal, and NO_COLOR is not set. */
bool summary_wants_colour(FILE *out);

/* The parts of the summary, as plain text, for pages and exports. */
struct summary {
    const char *heading;
    struct table table;        /* no rows if the run measured none of the levels */
    struct text_list notes;    /* how to read the table */
    struct text_list warnings; /* the run's own, and whatever failed or is missing */
};

struct summary summary_make(const struct result *result, struct pool *pool);

/* Every finding, with its interval, source and limit. */
struct table summary_findings(const struct result *result, struct pool *pool);
