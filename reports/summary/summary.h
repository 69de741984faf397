/* A run at a glance: one table from registers to host. docs/show.md describes what is printed. */
#pragma once

#include "reports/base/table.h"
#include "reports/result/result.h"

/* A run of a few probes is printed with its curves and findings. A full run fits 80 by 24
 * characters, unless much went wrong. `all` adds every finding, and shortens no curve. */
void summary_print(FILE *out, const struct result *result, bool all, bool colour);
/* The same, with the curves of every probe, however many there are. */
void summary_print_with_curves(FILE *out, const struct result *result, bool all, bool colour);

/* Whether `out` is a terminal, and NO_COLOR is not set. */
bool summary_wants_colour(FILE *out);

/* The parts of the summary, as plain text, for pages and exports. */
struct summary {
    const char *heading;
    struct table table;        /* no rows if the run measured none of the levels */
    struct text_list notes;    /* the table's legend, and remarks on its values */
    struct text_list warnings; /* what may have slowed the GPU, and what failed or is missing */
};

struct summary summary_make(const struct result *result, struct pool *pool);

/* A table of every finding, with its interval or bracket, its source and its limit. */
struct table summary_findings(const struct result *result, struct pool *pool);
/* A sentence for each term that this table uses. */
struct text_list summary_findings_legend(const struct result *result, struct pool *pool);
