/* The plateaus of a rising curve, and the steps between them. docs/inference.md has the rules. */
#pragma once

#include "reports/analysis/curve.h"

enum { STAIRCASE_MAX_STAIRS = 8 };

/* Neighbours further apart than this factor in x could hide a step's shape. */
#define STAIRCASE_GAP_WIDTH 1.26

/* The rise from one plateau to the next. */
struct step {
    /* The last point before the curve leaves the plateau. The bracket runs to the next point. */
    struct estimate foot;
    /* Where the curve has climbed a fifth of the way. The bracket runs from the foot to the first
     * point that is half way up. */
    struct estimate edge;
    bool is_steep;  /* somewhere it climbs as fast as a cache's misses do */
    bool is_soft;   /* its first half is too slow for the edge to be a size */
    bool has_gap;   /* part of the rise falls between points that lie far apart */
    bool has_shelf; /* the rise pauses and then goes on, as if it held a plateau */
};

struct stair {
    struct estimate level;
    double first_x, last_x;
    double first_y, last_y;
    struct step step; /* up to the next stair; the last stair has none */
};

struct staircase {
    struct stair stairs[STAIRCASE_MAX_STAIRS];
    size_t count;
};

/* A curve with a coordinate that is not positive has no stairs. */
struct staircase staircase_find(struct curve curve);
