#include "harness/measure/samples.h"

#include "harness/device/clock.h"
#include "harness/measure/interrupt.h"

#include <math.h>
#include <unistd.h>

enum { MAX_ITERATIONS = 1 << 20, PAUSE_US = 10000, MAX_PAUSED_SAMPLES = 24 };

/* If even the best samples span a wider interval than this, the host was busy for most of them. */
static const double undisturbed_precision = 0.015;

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
    /* A GPU's events jitter by a fiftieth of the least time, so finer precision needs longer
     * samples. */
    if (trial->device->kind != DEVICE_CPU)
        least *= fmax(1, 0.015 / stopping_precision(trial->job->probe->sampling));
    double share = trial->is_tuning ? TUNING_SAMPLE_SHARE : 1;
    return fmax(share * trial->job->probe->sampling.sample_seconds,
                fmin(fmax(least, 2 * sample->subtracted_seconds), 32 * least));
}

static bool keep(struct trial *trial, struct samples *samples, const struct sample *sample)
{
    if (!isfinite(trial->job->probe->metrics[0]->of(sample)))
        return trial_fail(trial, "a sample took no measurable time");
    samples->taken[samples->count++] = *sample;
    return true;
}

/* Aims just past the wanted time. Work that is timed from outside has a fixed cost, which makes the
 * aim fall short, so its margin is wider. A difference of two launches is too noisy to aim by, so
 * it doubles. */
static uint32_t longer(uint32_t iterations, double missing, const struct sample *sample)
{
    static const double most_factor = 64;
    if (sample->subtracted_seconds > 0)
        return iterations << (int)ceil(log2(fmin(missing, most_factor)));
    double margin = sample->clock_hz > 0 ? 1.06 : 1.12;
    return (uint32_t)ceil(iterations * fmin(missing * margin, most_factor));
}

bool samples_calibrate(struct trial *trial, struct samples *samples)
{
    double target = trial->job->probe->sampling.sample_seconds;
    struct sample sample;
    trial->iterations = 1;
    /* A kernel's first launch also loads it, and on a CPU any launch can be disturbed. Either can
     * make a short sample look long enough, so it then takes two long samples in a row. */
    for (int long_samples = 0; samples_take_one(trial, &sample);) {
        if (target == 0 || trial->iterations >= MAX_ITERATIONS)
            return true;
        double missing =
            sample.is_upper_bound ? 2 : wanted_seconds(trial, &sample) / sample.seconds;
        int needed = trial->iterations == 1 || trial->device->kind == DEVICE_CPU ? 2 : 1;
        long_samples = missing > 1 ? 0 : long_samples + 1;
        if (long_samples >= needed)
            return !samples || keep(trial, samples, &sample);
        if (missing > 1)
            trial->iterations = longer(trial->iterations, missing, &sample);
    }
    return false;
}

void samples_values(const struct samples *samples, const struct sample_metric *metric,
                    double *values)
{
    for (size_t i = 0; i < samples->count; i++)
        values[i] = metric->of(&samples->taken[i]);
}

struct estimate samples_estimate(const struct samples *samples, const struct sample_metric *metric)
{
    double values[STOPPING_MAX_SAMPLES];
    samples_values(samples, metric, values);
    return stopping_estimate(values, samples->count);
}

static bool add_one(struct trial *trial, struct samples *samples)
{
    struct sample sample;
    return samples_take_one(trial, &sample) && keep(trial, samples, &sample);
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
        if (!add_one(trial, samples))
            return false;
        state = stopping_state(samples_estimate(samples, probe->metrics[0]),
                               clock_seconds() - start, sampling, trial->session->options->preset);
    }
    samples->noisy = state == SAMPLING_NOISY;
    return true;
}

/* Other work on the host can only make a sample worse. */
static void drop_all_but_best(struct samples *samples, const struct sample_metric *metric)
{
    double sign = metric->metric.better == BETTER_LOWER ? -1 : 1;
    while (samples->count > STATISTICS_MIN_SAMPLES) {
        struct sample *worst = samples->taken;
        for (struct sample *each = worst; each < samples->taken + samples->count; each++)
            if (sign * metric->of(each) < sign * metric->of(worst))
                worst = each;
        *worst = samples->taken[--samples->count];
    }
}

bool samples_add_keeping_best(struct trial *trial, struct samples *samples)
{
    const struct sample_metric *metric = trial->job->probe->metrics[0];
    if (!add_one(trial, samples))
        return false;
    drop_all_but_best(samples, metric);
    struct estimate best = samples_estimate(samples, metric);
    samples->noisy = (best.high - best.low) / 2 > undisturbed_precision * best.value;
    return true;
}

bool samples_add_with_pauses(struct trial *trial, struct samples *samples)
{
    /* Samples that were spread over the run need no further pauses. */
    size_t most = samples->count >= STATISTICS_MIN_SAMPLES ? 1 : MAX_PAUSED_SAMPLES;
    for (size_t added = 1; samples_add_keeping_best(trial, samples); added++) {
        if (samples->count >= STATISTICS_MIN_SAMPLES && (!samples->noisy || added >= most))
            return true;
        /* Pauses only outlast a busy host, and each one leaves the CPU and the GPU cold. */
        if (!trial->job->probe->sampling.points_at_start)
            usleep(PAUSE_US);
    }
    return false;
}
