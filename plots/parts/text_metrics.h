/* How wide text is, in ems: multiples of the font's size. These are estimates, since gnuplot cannot
 * measure text and an SVG's typeface varies with its reader. */
#pragma once

#include "reports/base/text.h"

static const double DIGIT_EM = 0.56;

double text_width_em(const char *text);
double text_widest_em(const struct text_list *texts);

/* Shortens text that is too wide in its middle, because names often differ at their ends. */
const char *text_fit(struct pool *pool, const char *text, double width_em);

/* Lines that are broken between sentences where they can be, and else between words. */
struct text_list text_wrap(const struct text_list *sentences, double width_em, struct pool *pool);
