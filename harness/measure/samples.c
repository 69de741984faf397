#include "harness/measure/samples.h"

#include "harness/measure/clock.h"
#include "harness/process/interrupt.h"

#include <math.h>
#include <unistd.h>

enum { MAX_ITERATIONS = 1 << 20, PAUSE_US = 10000, MAX_PAUSED_SAMPLES = 24 };

/* A host's figures wander by a few percent. A wider interval than this means that it was busy. */
static const double undisturbed_precision = 0.05;

bool samples_take_one(struct trial *trial, struct sample *sample)
{
    *sample = (struct sample){0};
    if (interrupt_signal())
        return trial_skip(trial, "the run was stopped");
    return trial->job->probe->sample(trial, sample) && trial->outcome == POINT_MEASURED;
}

/* A difference of two launches must stand clear of their noise, which grows with their length. */
static double wanted_seconds(const struct trial *trial, const struct sample *sample)
{
    double least = trial->device->least_sample_seconds;
    /* A GPU's events jitter by a fiftieth of that, and a few long samples beat many short ones. */
    if (trial->device->kind != DEVICE_CPU)
        least *= fmax(1, 0.015 / stopping_precision(trial->job->probe->sampling));
    return fmax(trial->job->probe->sampling.sample_seconds,
                fmin(fmax(least, 2 * sample->subtracted_seconds), 32 * least));
}

/* The samples taken here are thrown away, so they are the warm-up too. */
bool samples_calibrate(struct trial *trial)
{
    double target = trial->job->probe->sampling.sample_seconds;
    struct sample sample;
    trial->iterations = 1;
    /* A kernel's first launch also loads it, which can pass for a long sample. */
    if (!samples_take_one(trial, &sample) || (target > 0 && !samples_take_one(trial, &sample)))
        return false;
    /* On a CPU, one disturbed launch can make a short sample look long, so it is confirmed. */
    int confirmations = trial->device->kind == DEVICE_CPU;
    for (int confirmed = 0; target > 0 && trial->iterations < MAX_ITERATIONS;) {
        double missing =
            sample.is_upper_bound ? 2 : wanted_seconds(trial, &sample) / sample.seconds;
        confirmed = missing > 1 ? 0 : confirmed + 1;
        if (confirmed > confirmations)
            break;
        if (missing > 1)
            trial->iterations <<= (int)ceil(log2(fmin(missing, 64)));
        if (!samples_take_one(trial, &sample))
            return false;
    }
    return true;
}

void samples_figures(const struct samples *samples, const struct sample_metric *metric,
                     double *figures)
{
    for (size_t i = 0; i < samples->count; i++)
        figures[i] = metric->of(&samples->taken[i]);
}

struct estimate samples_estimate(const struct samples *samples, const struct sample_metric *metric)
{
    double figures[STOPPING_MAX_SAMPLES];
    samples_figures(samples, metric, figures);
    return stopping_estimate(figures, samples->count);
}

bool samples_add(struct trial *trial, struct samples *samples)
{
    struct sample *sample = &samples->taken[samples->count];
    if (!samples_take_one(trial, sample))
        return false;
    if (!isfinite(trial->job->probe->metrics[0]->of(sample)))
        return trial_fail(trial, "a sample took no measurable time");
    samples->count++;
    return true;
}

bool samples_add_until_precise(struct trial *trial, struct samples *samples)
{
    const struct probe *probe = trial->job->probe;
    struct sampling sampling = probe->sampling;
    /* More samples would not make such a device steadier: they would all be flagged as noisy. */
    sampling.precision = fmax(stopping_precision(sampling), trial->device->best_precision);
    double start = clock_seconds();
    enum sampling_state state = SAMPLING_GO_ON;
    while (state == SAMPLING_GO_ON) {
        if (!samples_add(trial, samples))
            return false;
        state = stopping_state(samples_estimate(samples, probe->metrics[0]),
                               clock_seconds() - start, sampling, trial->session->options->preset);
    }
    samples->noisy = state == SAMPLING_NOISY;
    return true;
}

bool samples_add_with_pauses(struct trial *trial, struct samples *samples)
{
    /* Samples from all over the run must stay in the majority. */
    size_t most = samples->count >= STATISTICS_MIN_SAMPLES
                      ? samples->count + STATISTICS_MIN_SAMPLES - 1
                      : MAX_PAUSED_SAMPLES;
    while (samples_add(trial, samples)) {
        struct estimate so_far = samples_estimate(samples, trial->job->probe->metrics[0]);
        samples->noisy = (so_far.high - so_far.low) / 2 > undisturbed_precision * so_far.value;
        if (samples->count >= (samples->noisy ? most : STATISTICS_MIN_SAMPLES))
            return true;
        usleep(PAUSE_US);
    }
    return false;
}
