/* Bars with their values, intervals and limits. They lie, so that their names can be read. */
#pragma once

#include "plots/parts/chart_figure.h"

/* Sets the figure's axes and layout, and returns its script. */
const char *bars_script(struct chart_figure *figure);
