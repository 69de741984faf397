/* The banks of shared memory, from the cost of requests that conflict. */
#pragma once

#include "reports/analysis/curve.h"

struct bank_geometry {
    struct inference count, width;
};

/* From the cost of a request against the distance between two groups of its bytes. The cost must
 * double where both groups lie in one bank. At distances within the first bank it may stay low, as
 * it does when both groups then read the same word. */
struct bank_geometry bank_geometry_find(struct curve curve);

/* Two strides whose costs give the ways of the worst conflict, or the reason why there are none. */
struct conflict_strides {
    double worst;     /* the smallest that puts every lane in one bank */
    double reference; /* conflicts deeply enough for its cost to be in proportion to its ways */
    double reference_ways;
    const char *reason;
};

/* From the cost of a request of `lanes` lanes against the stride between them. */
struct conflict_strides bank_geometry_conflict_strides(struct curve curve, unsigned lanes);
