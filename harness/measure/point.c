#include "harness/measure/point.h"

#include "harness/measure/clock.h"
#include "harness/measure/stopping.h"
#include "harness/process/interrupt.h"
#include "kernels/data.h"
#include "reports/base/units.h"

#include <math.h>
#include <string.h>

enum { MAX_ITERATIONS = 1 << 20, SAMPLES_PER_CANDIDATE = 2 };

struct samples {
    struct sample taken[STOPPING_MAX_SAMPLES];
    size_t count;
    bool noisy;
};

static bool take_sample(struct trial *trial, struct sample *sample)
{
    *sample = (struct sample){0};
    if (interrupt_signal())
        return trial_skip(trial, "the run was stopped");
    return trial->job->probe->sample(trial, sample);
}

/* The samples taken here are thrown away, so they are the warm-up too. */
static bool calibrate(struct trial *trial)
{
    double target = trial->job->probe->sampling.sample_seconds;
    struct sample sample;
    trial->iterations = 1;
    /* A kernel's first launch also loads it, which can pass for a long sample. */
    if (!take_sample(trial, &sample) || (target > 0 && !take_sample(trial, &sample)))
        return false;
    while (sample.seconds < target && trial->iterations < MAX_ITERATIONS) {
        double missing = fmin(target / sample.seconds, 64);
        trial->iterations <<= (int)ceil(log2(missing));
        if (!take_sample(trial, &sample))
            return false;
    }
    return true;
}

static bool prepare(struct trial *trial)
{
    const struct probe *probe = trial->job->probe;
    memset(trial->state, 0, probe->state_bytes);
    return trial_needs_architecture(trial, probe->architecture) &&
           (!probe->prepare || probe->prepare(trial)) && calibrate(trial);
}

static void release(struct trial *trial)
{
    /* After an early return, queued work may still use the buffers. */
    if (trial->outcome != POINT_MEASURED && gpu_is_lost()) {
        trial->session->gpu_lost = true;
        trial->outcome = POINT_FAILED;
        /* The cause is the GPU's error, whichever refusal it first showed as. */
        struct failure cause = {0};
        if (!gpu_wait(&cause))
            trial->reason = cause;
    }
    while (trial->cleanup_count) {
        struct cleanup cleanup = trial->cleanups[--trial->cleanup_count];
        cleanup.release(cleanup.handle);
    }
    arena_reset(&trial->session->arena);
}

/* Leaves the best mix of tuned values chosen. Its own figure is dropped: the best of many tries
 * would flatter. */
static bool tune(struct trial *trial)
{
    const struct job *job = trial->job;
    const struct sample_metric *metric = job->probe->metrics[0];
    size_t candidates = job_combination_count(job, ROLE_TUNED);
    job_choose_combination(job, ROLE_TUNED, 0, trial->chosen);
    if (candidates == 1)
        return true;
    if (!prepare(trial))
        return false;
    size_t best = 0;
    double best_score = -INFINITY;
    for (size_t i = 0; i < candidates * SAMPLES_PER_CANDIDATE; i++) {
        struct sample sample;
        job_choose_combination(job, ROLE_TUNED, i / SAMPLES_PER_CANDIDATE, trial->chosen);
        if (!take_sample(trial, &sample))
            return false;
        double score = metric->of(&sample) * (metric->metric.better == BETTER_LOWER ? -1 : 1);
        if (score > best_score) {
            best_score = score;
            best = i / SAMPLES_PER_CANDIDATE;
        }
    }
    job_choose_combination(job, ROLE_TUNED, best, trial->chosen);
    release(trial);
    return true;
}

static void note_tuned_values(struct trial *trial)
{
    const struct parameter *parameters = trial->job->probe->parameters;
    for (size_t i = 0; parameters[i].name; i++)
        if (parameters[i].role == ROLE_TUNED)
            json_object_set_new(trial->facts, parameters[i].name,
                                parameter_value_to_json(&parameters[i], trial->chosen[i]));
}

static void figures_of(const struct samples *samples, const struct sample_metric *metric,
                       double *figures)
{
    for (size_t i = 0; i < samples->count; i++)
        figures[i] = metric->of(&samples->taken[i]);
}

static struct estimate estimate_of(const struct samples *samples,
                                   const struct sample_metric *metric)
{
    double figures[STOPPING_MAX_SAMPLES];
    figures_of(samples, metric, figures);
    return stopping_estimate(figures, samples->count);
}

static bool sample_until_precise(struct trial *trial, struct samples *samples)
{
    const struct probe *probe = trial->job->probe;
    double start = clock_seconds();
    enum sampling_state verdict = SAMPLING_GO_ON;
    while (verdict == SAMPLING_GO_ON) {
        struct sample *sample = &samples->taken[samples->count++];
        if (!take_sample(trial, sample))
            return false;
        if (!isfinite(probe->metrics[0]->of(sample)))
            return trial_fail(trial, "a sample took no measurable time");
        verdict = stopping_state(estimate_of(samples, probe->metrics[0]), clock_seconds() - start,
                                 probe->sampling, trial->session->options->preset);
    }
    samples->noisy = verdict == SAMPLING_NOISY;
    if (trial->session->options->keep_samples) {
        trial_note(trial, "iterations", trial->iterations);
        trial_note(trial, "sample_operations", samples->taken[0].operations);
        trial_note(trial, "sample_bytes", samples->taken[0].bytes);
    }
    return !probe->verify || probe->verify(trial);
}

static struct limit limit_for(const struct trial *trial, const struct sample_metric *metric)
{
    struct limit limit = trial->limit;
    if (metric == &metric_per_clock && limit.nominal)
        limit.value = round(limit.value / device_nominal_limit(trial->device, 1).value);
    else if (metric != &metric_bandwidth)
        limit.value = NAN;
    return limit;
}

static void record_metric(const struct trial *trial, const struct samples *samples, size_t index,
                          struct measurement *measurement)
{
    const struct sample_metric *metric = trial->job->probe->metrics[index];
    struct pool *pool = trial->session->pool;
    struct point *point = &measurement->points[index];
    struct limit limit = measurement->limits[index] = limit_for(trial, metric);
    *point = (struct point){.x = (double)trial->chosen[0], .y = estimate_unknown()};
    if (trial->outcome != POINT_MEASURED) {
        point->reason = pool_printf(pool, "%s", trial->reason.message);
        return;
    }
    point->y = estimate_of(samples, metric);
    point->noisy = samples->noisy;
    point->facts = json_object_size(trial->facts) ? trial->facts : NULL;
    if (trial->session->options->keep_samples) {
        point->raw_count = samples->count;
        point->raw = pool_alloc(pool, samples->count, sizeof *point->raw);
        figures_of(samples, metric, point->raw);
    }
    if (!limit.nominal && point->y.value > limit.value) {
        measurement->outcome = POINT_FAILED;
        point->reason = pool_printf(pool, "%s is above the physical limit of %s",
                                    units_format(point->y.value, metric->metric.unit).text,
                                    units_format(limit.value, metric->metric.unit).text);
    }
}

static uint32_t point_seed(uint32_t seed, const char *probe_name, const uint64_t *chosen)
{
    for (; *probe_name; probe_name++)
        seed = hash32(seed + (unsigned char)*probe_name);
    for (size_t i = 0; i < PROBE_MAX_PARAMETERS; i++)
        seed = hash32(seed + (uint32_t)(chosen[i] % UINT32_MAX));
    return seed;
}

uint64_t point_adjust(struct session *session, const struct job *job, const uint64_t *chosen)
{
    struct trial trial = {.device = &session->device, .session = session, .job = job};
    memcpy(trial.chosen, chosen, sizeof trial.chosen);
    return job->probe->adjust(&trial, chosen[0]);
}

struct measurement point_measure(struct session *session, const struct job *job,
                                 const uint64_t *chosen)
{
    struct pool scratch = {0};
    struct trial trial = {.device = &session->device,
                          .seed = point_seed(session->options->seed, job->probe->name, chosen),
                          .state = pool_alloc(&scratch, 1, job->probe->state_bytes),
                          .session = session,
                          .job = job,
                          .limit = {.value = NAN},
                          .facts = pool_keep(session->pool, json_object())};
    memcpy(trial.chosen, chosen, sizeof trial.chosen);
    struct samples *samples = pool_alloc(&scratch, 1, sizeof *samples);
    if (tune(&trial) && prepare(&trial) && sample_until_precise(&trial, samples))
        note_tuned_values(&trial);
    else if (trial.outcome == POINT_MEASURED)
        trial_fail(&trial, "the probe gave up without a reason");
    release(&trial);

    struct measurement measurement = {.outcome = trial.outcome};
    for (size_t i = 0; job->probe->metrics[i]; i++)
        record_metric(&trial, samples, i, &measurement);
    pool_free(&scratch);
    return measurement;
}
