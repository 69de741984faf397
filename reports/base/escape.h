/* Users' text, so that it stays text. Each function gives one line of valid UTF-8: a control
 * character becomes a space, and a byte that is not UTF-8 a question mark. NULL gives "". */
#pragma once

#include "reports/base/pool.h"

const char *escape_terminal(struct pool *pool, const char *text);
/* Safe in a table's cell, too. */
const char *escape_markdown(struct pool *pool, const char *text);
/* For HTML and XML: an element's content, or an attribute in either kind of quotes. */
const char *escape_html(struct pool *pool, const char *text);
const char *escape_latex(struct pool *pool, const char *text);
/* One cell, quoted where it must be, that no spreadsheet takes for a formula. */
const char *escape_csv(struct pool *pool, const char *text);
/* A file name of ASCII letters, digits and ".-_", which cannot lead out of its folder. */
const char *escape_file_name(struct pool *pool, const char *text);

/* What each ASCII character becomes; NULL keeps it. */
typedef const char *const escape_table[128];
const char *escape_with(struct pool *pool, const char *text, const escape_table replacements);
