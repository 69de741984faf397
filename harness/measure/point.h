/* Measuring one point: tuning, warm-up, calibration, sampling and verification. */
#pragma once

#include "harness/measure/trial.h"

/* One entry for each of the probe's metrics. */
struct measurement {
    enum point_outcome outcome;
    struct point points[PROBE_MAX_METRICS];
    struct limit limits[PROBE_MAX_METRICS];
};

/* In all of these, `chosen` has the value of each swept parameter, x first. */

/* Where the probe wants the point at `chosen` on this device: see `adjust` in struct probe. */
uint64_t point_adjust(struct session *session, const struct job *job, const uint64_t *chosen);

/* Takes `count` samples ahead of the probe's turn, and keeps the best for point_measure. */
void point_sample_early(struct session *session, const struct job *job, const uint64_t *chosen,
                        size_t count, bool only_if_disturbed);

struct measurement point_measure(struct session *session, const struct job *job,
                                 const uint64_t *chosen);

/* Runs the probe's `sweep` hook, which fills `curve`. `reason` explains any other outcome than
 * POINT_MEASURED. */
enum point_outcome point_sweep(struct session *session, const struct job *job,
                               const uint64_t *chosen, struct series *curve, const char **reason);
