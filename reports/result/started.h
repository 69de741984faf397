/* When a run started, as a number. */
#pragma once

#include "reports/result/result.h"

/* Seconds since 1970, from ISO 8601 such as 2027-01-31T02:00:00Z; NaN if the run has no such time.
 */
double result_started_s(const struct result *result);
