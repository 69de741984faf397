/* Estimates of how wide LaTeX sets text in Computer Modern at 8 pt, which is wider than the fonts
 * of IEEE and ACM. A line may end at a blank, or after a hyphen or an underscore. */
#pragma once

#include "reports/base/text.h"

double text_width_pt(const char *text);
/* The least width that the text can be broken to. */
double text_widest_word_pt(const char *text);
struct text_list text_broken_into_lines(const char *text, double width_pt, struct pool *pool);
