/* Prose for a terminal of 80 columns. The text is escaped here. */
#pragma once

#include "reports/base/text.h"

enum { SCREEN_COLUMNS = 80, SCREEN_ROWS = 24 };

enum style { STYLE_PLAIN, STYLE_HEADING, STYLE_WARNING };

struct screen {
    FILE *out;
    bool colour;
    struct pool *pool;
};

/* Breaks `text` at blanks, and returns how many lines it took. */
size_t screen_print(const struct screen *screen, enum style style, const char *text);

/* Puts as many whole sentences on each line as fit, and returns how many lines they took. */
size_t screen_print_sentences(const struct screen *screen, const struct text_list *sentences);
