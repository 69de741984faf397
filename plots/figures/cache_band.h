/* Where curves pass DRAM's limit because a cache serves them, that range of x is shaded. */
#pragma once

#include "plots/parts/chart_figure.h"

/* Adds the band to the key, if the figure has one. Returns the command that draws it, or NULL. */
const char *cache_band_add(struct chart_figure *figure);
