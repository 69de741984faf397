/* A picture of rectangles and texts, with no axes. Lengths are in ems from the top left corner. */
#pragma once

#include "plots/gnuplot/script.h"

/* Each list is a gnuplot array. A zeroed diagram with a pool is empty. */
struct diagram {
    struct pool *pool;
    struct text_list lefts, tops, rights, bottoms, fills; /* of the rectangles */
    struct text_list texts, xs, ys, inks;
};

struct area {
    double left, top, right, bottom;
};

/* Colours are gnuplot expressions: those of style.gp, or sm, chip, board, host, box and edge. Later
 * rectangles cover earlier ones. Returns the rectangle's number. */
size_t diagram_rectangle(struct diagram *diagram, struct area area, const char *fill);
/* For a frame, whose height is known only once its content is drawn. */
void diagram_set_bottom(struct diagram *diagram, size_t rectangle, double bottom);
/* The text starts at `x`, and `y` is the middle of its line. */
void diagram_text(struct diagram *diagram, const char *text, double x, double y, const char *ink);

/* Defines and places everything. A plot command must follow. */
void diagram_write(const struct diagram *diagram, double width, double height,
                   struct script *script);
