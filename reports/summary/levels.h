/* The levels of the hierarchy, from registers to host, and the findings that describe each. */
#pragma once

#include "reports/result/result.h"

/* A finding is NULL where the run has no value for it. */
struct level {
    const char *name;
    size_t order; /* the same for this level in every run; below LEVELS_MAX */
    enum place place;
    const struct finding *size, *latency;
    const struct finding *read, *write; /* of host memory: to and from the device */
};

enum { LEVELS_MAX = 24 };

/* Fills `levels` with those that the run says anything about, and returns their number. */
size_t levels_find(const struct result *result, struct level levels[LEVELS_MAX]);

/* The finding, if it has a value. */
const struct finding *levels_finding(const struct result *result, const char *id);

/* At the SM clock that the run measured; NaN where it has none. */
double levels_nanoseconds(const struct result *result, double cycles);
