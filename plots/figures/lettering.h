/* Text in a figure. Widths are in ems, estimated, since the typeface varies with the reader. */
#pragma once

#include "reports/base/text.h"

double lettering_width(const char *text);
double lettering_widest(const struct text_list *texts);

/* Shortened in the middle where it is wider than `width`: names often differ at their ends. */
const char *lettering_fit(struct pool *pool, const char *text, double width);

/* A round quantity with proper signs, such as "10 µs" or "32×". */
const char *lettering_quantity(struct pool *pool, double value, const char *unit);
/* The same with three digits, for a measured one. */
const char *lettering_measured(struct pool *pool, double value, const char *unit);

/* Such as "Latency (cycles)". The symbol is left out where it is empty or repeats the name. */
const char *lettering_title(struct pool *pool, const char *name, const char *symbol);
