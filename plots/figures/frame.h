/* What surrounds the data: the canvas, a title, the key, the panels and the axes' titles.
 * Lengths are in ems, from the top left corner. */
#pragma once

#include "plots/gnuplot/script.h"

enum size { SIZE_COLUMN, SIZE_WIDE, SIZE_SLIDE, SIZE_PAGE, SIZE_WHOLE_PAGE };

/* The sizes that users choose from; NULL ends them. */
extern const char *const size_names[];

struct look {
    enum format format;
    enum size size;
};

struct key_entry {
    const char *text;
    const char *sample; /* "curve", "point", "bar", "limit" or "failed" */
    size_t colour, shape;
};

struct key {
    struct key_entry *entries;
    size_t count;
    size_t period; /* entries this far apart belong together, and stand in one column if they can */
};

/* Does nothing for an entry with no text, or one that the key has already. */
void key_add(struct key *key, struct key_entry entry, struct pool *pool);

struct frame {
    /* Set by the caller. */
    struct look look;
    const char *title; /* only a slide shows it */
    const char *x_title, *y_title;
    struct key key;
    struct text_list panels;          /* a title for each, or "" */
    double left, right, above, below; /* around each panel, for its labels */
    double aside;                     /* to the right of all panels */
    double least_width;               /* of a panel, to stand beside another */
    double least_height;  /* to which a panel shrinks so that the figure fits on paper */
    double wanted_height; /* of a panel; 0 for a pleasing shape */

    /* Set by frame_place. */
    struct canvas canvas;
    double width, height;
    double key_top, top; /* where the key and the panels' labels start */
    size_t columns;
    double panel_width, panel_height;
};

/* The canvas's width at the size's own font. */
double frame_width(struct look look);

void frame_place(struct frame *frame);

/* Defines what frame.gp needs, and adds that script. */
void frame_write(const struct frame *frame, struct script *script);
