/* The labels of plateaus and edges in a chart of lines, placed clear of its data. */
#pragma once

#include "plots/figures/sketch.h"

/* How many ems they need above the panel. */
double marks_headroom(const struct sketch *sketch);
void marks_write(struct sketch *sketch);
