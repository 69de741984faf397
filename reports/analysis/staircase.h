/* The plateaus of a rising curve, and the edges between them. */
#pragma once

#include "reports/analysis/curve.h"

enum { STAIRCASE_MAX_STAIRS = 8 };

struct stair {
    struct estimate level;
    double first_x, last_x;
    double first_y, last_y;
    /* Where the curve has climbed a fifth of the way to the next stair. The interval runs from the
     * plateau's end to half way up. Unknown for the last stair. */
    struct estimate edge;
};

struct staircase {
    struct stair stairs[STAIRCASE_MAX_STAIRS];
    size_t count;
};

/* Both coordinates must be positive. */
struct staircase staircase_find(struct curve curve);
