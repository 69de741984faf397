/* A probe's marks across the runs of an overlay: which are the same mark, and what its label says.
 */
#pragma once

#include "plots/parts/chart_figure.h"

/* With more runs than MAX_VALUED_RUNS, a label has no values, and edges are left out. */
enum { MAX_MARKS = 32, MAX_VALUED_RUNS = 2 };

bool mark_is_edge(const struct mark *mark);
/* The run's own version of any run's mark, or NULL. */
const struct mark *mark_in_run(const struct chart_figure *figure, size_t run,
                               const struct mark *like);
/* The mark's x or y in each run, or once where the runs agree. */
const char *mark_values_text(const struct chart_figure *figure, const struct mark *like, bool of_x);
const char *mark_name(const struct chart_figure *figure, const struct mark *mark);
const char *mark_text(const struct chart_figure *figure, const struct mark *mark);
/* Stores the marks to label, each from the first run that has it, and returns their count. */
size_t marks_choose(const struct chart_figure *figure, const struct mark *marks[MAX_MARKS]);
