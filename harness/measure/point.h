/* Measuring one point: tuning, warm-up, calibration, sampling and verification. */
#pragma once

#include "harness/measure/trial.h"

/* One entry for each of the probe's metrics. */
struct measurement {
    enum point_outcome outcome;
    struct point points[PROBE_MAX_METRICS];
    struct limit limits[PROBE_MAX_METRICS];
};

/* `chosen` has the value of each swept parameter, x first. */
struct measurement point_measure(struct session *session, const struct job *job,
                                 const uint64_t *chosen);
