/* Collects the labels of a lone panel as gnuplot commands, each tied to a place in the data. */
#pragma once

#include "plots/parts/chart_figure.h"
#include "plots/parts/label_placement.h"

struct annotations {
    struct text_list commands; /* for the script, after figure_write_range_lookup */
    double headroom_em;        /* that they need above the panel */
    double limits_rise_em;     /* how far upright limits reach above the panel, to their label */
    const char *band_entry;    /* the key's text for the shading where a cache serves, or NULL */
    bool name_limits;          /* if not, the key must */
};

struct annotator {
    const struct chart_figure *figure;
    const struct drawn_axis *across; /* the axis that runs across the page */
    struct script quoting;           /* only for script_quote */
    struct label_space space;
    struct annotations made;
};

struct annotator annotator_make(const struct chart_figure *figure, const struct drawn_axis *across);

/* Where a value lies in the panel. */
double annotator_across_em(const struct annotator *annotator, double x);
double annotator_up_em(const struct annotator *annotator, double y);

/* Adds a label that fills `box`. `at` is the gnuplot position that it is tied to, which lies `x`
 * and `y` ems into the panel. */
void annotator_label(struct annotator *annotator, const char *text, const char *at, double x,
                     double y, struct box box);
/* Places a label above the panel, at a pole of its label space, and ties it to the value `x`. */
void annotator_label_pole(struct annotator *annotator, const char *text, size_t pole, double x);
