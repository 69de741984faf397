/* `memstrata report`: FOLDER/index.html, one page that needs no other file. */
#pragma once

#include "reports/failure.h"
#include "reports/result.h"

/* Whether gnuplot works and the page may be written. Creates nothing. */
bool report_check(const char *folder, struct failure *failure);

/* Several results are overlaid. */
bool report_write(const struct result *results, size_t count, const char *folder,
                  struct failure *failure);
/* The same, with a notice at the top of the page unless `note` is NULL. */
bool report_write_noted(const struct result *results, size_t count, const char *note,
                        const char *folder, struct failure *failure);
