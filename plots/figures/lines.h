/* Curves, a scatter or a trade-off, with their intervals, limits and marks. */
#pragma once

#include "plots/parts/chart_figure.h"

/* Sets the figure's axes and layout, and returns its script. */
const char *lines_script(struct chart_figure *figure);
