/* The least and the greatest of some numbers. */
#pragma once

#include <math.h>

struct span {
    double least, most;
};

static inline struct span span_empty(void)
{
    return (struct span){INFINITY, -INFINITY};
}

/* Ignores NaN. */
static inline void span_add(struct span *span, double value)
{
    *span = (struct span){fmin(span->least, value), fmax(span->most, value)};
}
