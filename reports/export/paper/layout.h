/* How a paper's table fits a two-column page. LaTeX cannot choose between a column and the page's
 * width, or break a heading, so both are decided here, from estimated widths. */
#pragma once

#include "reports/export/paper/paper.h"

/* The least space between two columns. */
enum { LAYOUT_GAP_PT = 4 };

struct font {
    const char *command; /* such as "footnotesize" */
    double scale;        /* the width of its text, over what text_width_pt gives */
    double line_pt;
};

/* One float. */
struct paper_layout {
    struct paper part; /* a name that is too long for a heading has become "Run 2" */
    const struct font *font;
    bool whole_page;            /* as wide as the page, and not as one column */
    struct text_list *headings; /* by run: the lines of its name */
    double titles_pt;           /* where a title outside the hierarchy breaks, before scaling */
};

struct floats {
    struct paper_layout *items;
    size_t count;
};

/* As few floats as hold the table. That of one or two runs is a column wide, unless that takes
 * more. */
struct floats layout_floats(const struct paper *paper, struct pool *pool);
