/* The rule for one finding's history: which changes count, and which of them still hold. */
#pragma once

#include "reports/gate/trend/trend.h"

/* The samples must be in order of time, and there must be one or more, each with a value.
 * Where a moving SM clock paces the finding, this scales their values to the median clock. */
void trend_series_judge(struct pool *pool, struct trend_series *series,
                        const struct selection *selection);
