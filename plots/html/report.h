/* `memstrata report`: FOLDER/index.html, one page that needs no other file. */
#pragma once

#include "plots/figures/roofline.h"
#include "reports/base/failure.h"
#include "reports/result/result.h"

/* A device's fact, true if it is the first run's card. An anonymous result no longer shows that. */
#define REPORT_SAME_CARD_FACT "same_card_as_the_first_run"

/* Whether gnuplot works and the page may be written. Creates nothing. */
bool report_check(const char *folder, struct failure *failure);

/* What the user adds to the page. */
struct report_extras {
    const char *note; /* a notice at the top, or NULL */
    struct roofline_points points;
};

/* Several results are overlaid. `extras` may be NULL. The page shows every fact that it is given:
 * call result_anonymize first. */
bool report_write(const struct result *results, size_t count, const struct report_extras *extras,
                  const char *folder, struct failure *failure);
