/* A roofline on its way to gnuplot, and the labels of its roofs, ceilings and points. */
#pragma once

#include "plots/chart/roofs.h"
#include "plots/parts/axis.h"
#include "plots/parts/label_placement.h"

struct roofline {
    const struct overlay *overlay;
    const struct roofline_points *points;
    struct pool *pool;
    struct roofs roofs;
    struct drawn_axis x, y;
    struct layout layout;
    struct label_space space;
    struct script script;
};

/* Where a value lies in the panel. */
double roofline_across_em(const struct roofline *roofline, double flop_per_byte);
double roofline_up_em(const struct roofline *roofline, double gflops);
/* The FLOP for each byte at which the roof of that rate enters the panel. */
double roofline_entry_of(const struct roofline *roofline, double rate);

/* Both write to the script. The points come last, since their labels avoid all else. */
void roofline_label_roofs(struct roofline *roofline);
void roofline_label_points(struct roofline *roofline);
