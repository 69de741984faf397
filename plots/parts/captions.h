/* The text of figures and pages: quantities, titles, and the room that they take. */
#pragma once

#include "reports/base/text.h"
#include "reports/base/units.h"

/* The multiple that a figure gives a value in. Unlike a table, it goes on to TB/s. */
struct multiple caption_multiple(double value, const char *unit);

/* A round quantity, with no trailing zeros, such as "10 µs" or "32×". */
const char *caption_round(struct pool *pool, double value, const char *unit);
/* A measured quantity, with three digits or more, such as "10.0 µs". */
const char *caption_measured(struct pool *pool, double value, const char *unit);

/* One quantity or more, such as "25 / 28 MiB": a unit that they share is said once. */
const char *caption_join(struct text_list values, struct pool *pool);

/* Such as "Latency (cycles)". The symbol is left out where it is empty or repeats the name. */
const char *caption_title(struct pool *pool, const char *name, const char *symbol);

/* Widths are in ems: multiples of the font's size. They are estimates, since gnuplot cannot measure
 * text and an SVG's typeface varies with its reader. */
static const double DIGIT_EM = 0.56;

double text_width_em(const char *text);
double text_widest_em(const struct text_list *texts);

/* Shortens text that is too wide in its middle, because names often differ at their ends. */
const char *text_fit(struct pool *pool, const char *text, double width_em);

/* Lines that are broken between sentences where they can be, and else between words. */
struct text_list text_wrap(const struct text_list *sentences, double width_em, struct pool *pool);
