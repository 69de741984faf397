/* A probe's result that may be changed for drawing. */
#pragma once

#include "reports/result/result.h"

/* It has its own lists of series and marks, and shares the points. */
struct probe_result *probe_result_copy(const struct probe_result *probe, struct pool *pool);
