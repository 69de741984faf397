/* `memstrata report`: FOLDER/index.html, one page that needs no other file. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

/* Whether gnuplot works and the page may be written. Creates nothing. */
bool report_check(const char *folder, struct failure *failure);

/* Several results are overlaid. `note`, unless it is NULL, is a notice at the top of the page.
 * The page shows every fact that it is given: call result_anonymize first. */
bool report_write(const struct result *results, size_t count, const char *note, const char *folder,
                  struct failure *failure);
