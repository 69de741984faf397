/* Whether L2 has two sides, from the time that each SM takes to reach the home of each line. */
#pragma once

#include "reports/base/pool.h"

#include <stdint.h>

struct sides {
    unsigned count;     /* 1 or 2; 0 if the times show neither clearly */
    uint8_t *of_sm;     /* 0 or 1, where the first SM is on side 0 */
    double *thresholds; /* for each SM, the time that parts its near lines from its far ones */
};

/* `times` has a row of `lines` times for each SM. */
struct sides sides_find(const double *times, size_t sms, size_t lines, struct pool *pool);
