/* The size of a figure, and the commands for its titles, margins and grid of panels. gnuplot does
 * not grow a canvas to fit its content, so the height is worked out here. Lengths are in ems. */
#pragma once

#include "plots/parts/key.h"

enum size { SIZE_COLUMN, SIZE_WIDE, SIZE_SLIDE, SIZE_PAGE, SIZE_WHOLE_PAGE };

/* The sizes that users choose from; NULL ends them. The last two sizes are the report's. */
extern const char *const size_names[];

struct look {
    enum format format;
    enum size size;
    const char *note; /* NULL, or what stands in faint text above the figure */
    bool on_paper;    /* so a diagram must fit a page */
};

struct figure_layout {
    /* Set by the caller. */
    struct look look;
    const char *title; /* only a slide shows it */
    const char *x_title, *y_title;
    struct key key;
    struct text_list panels;          /* a title for each, or "" */
    double left, right, above, below; /* around each panel, for its labels */
    bool left_is_ticks;               /* so gnuplot can find a lone panel's left margin itself */
    double aside;                     /* to the right of all panels */
    double least_width;               /* of a panel, to stand beside another */
    double least_height;  /* to which a panel shrinks so that the figure fits on paper */
    double wanted_width;  /* of the canvas, if more than the size has, which shrinks the font */
    double wanted_height; /* of a panel; 0 for a pleasing shape */

    /* Set by layout_fit. A lone panel's size is an estimate, since gnuplot has the last word. */
    struct canvas canvas;
    double width, height;
    double top; /* of the first panel */
    size_t columns;
    double panel_width, panel_height;
};

/* The canvas's width at the size's own font. */
double layout_width_em(struct look look);
double layout_width_in(struct look look);

void layout_fit(struct figure_layout *layout);

/* The width that the key has. It does not depend on the key's entries. */
double layout_key_room_em(const struct figure_layout *layout);

/* Call layout_begin, then layout_panel before each panel's plot command, then layout_end. */
void layout_begin(const struct figure_layout *layout, struct script *script);
void layout_panel(const struct figure_layout *layout, size_t panel, struct script *script);
void layout_end(const struct figure_layout *layout, struct script *script);
