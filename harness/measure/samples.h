/* Taking the samples of a point that has been prepared. Whatever returns false has ended the point.
 */
#pragma once

#include "harness/measure/stopping.h"
#include "harness/measure/trial.h"

struct samples {
    struct sample taken[STOPPING_MAX_SAMPLES];
    size_t count;
    bool noisy; /* the interval was still wide when sampling had to stop */
};

/* One sample that is not kept. */
bool samples_take_one(struct trial *trial, struct sample *sample);
/* Sets the trial's iterations, so that a sample takes as long as its probe wants. That is the
 * warm-up too. The last of these samples is warm and of full length, so it is added to `samples`,
 * unless that is NULL. */
bool samples_calibrate(struct trial *trial, struct samples *samples);

bool samples_add_until_precise(struct trial *trial, struct samples *samples);
/* For a spread point: only the best few stay, and they are `noisy` while even those differ. */
bool samples_add_keeping_best(struct trial *trial, struct samples *samples);
/* For a spread point: pauses between samples, so that one burst of other work spoils only a few. */
bool samples_add_with_pauses(struct trial *trial, struct samples *samples);

/* `values` has room for one value from each sample. */
void samples_values(const struct samples *samples, const struct sample_metric *metric,
                    double *values);
struct estimate samples_estimate(const struct samples *samples, const struct sample_metric *metric);
