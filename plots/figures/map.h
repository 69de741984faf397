/* A map: x across, a row for each series, and the value as colour. */
#pragma once

#include "plots/parts/chart_figure.h"

/* Sets the figure's axes and layout, and returns its script. */
const char *map_script(struct chart_figure *figure);
