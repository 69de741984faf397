#include "harness/measure/point.h"

#include "harness/measure/samples.h"
#include "harness/measure/tuning.h"
#include "kernels/data.h"
#include "reports/base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct early_point {
    const struct job *job;
    uint64_t chosen[PROBE_MAX_PARAMETERS];
    uint32_t iterations;
    struct samples *samples;
    const char *failure; /* why a sample was wrong */
};

/* Ends a point that the probe's descriptor leaves out on a CPU. */
static bool suits_a_cpu(struct trial *trial)
{
    const struct job *job = trial->job;
    const char *unless_set = job->probe->not_on_cpu.unless_set;
    if (job->probe->not_on_cpu.reason && !(unless_set && trial_is_set(trial, unless_set)))
        return trial_skip(trial, "%s", job->probe->not_on_cpu.reason);
    for (size_t i = 0; i < PROBE_MAX_PARAMETERS; i++)
        if (job->cpu_values[i].count && !values_contain(job->cpu_values[i], trial->chosen[i]))
            return trial_clip(trial);
    return true;
}

/* `samples` is as for samples_calibrate. */
static bool prepare(struct trial *trial, struct samples *samples)
{
    const struct probe *probe = trial->job->probe;
    /* Only now, so that a run need not free the memory of its last point. */
    arena_reset(&trial->session->arena);
    return trial_needs(trial, probe->capabilities) &&
           (trial->device->kind != DEVICE_CPU || suits_a_cpu(trial)) &&
           (!probe->prepare || probe->prepare(trial)) &&
           (trial->iterations || samples_calibrate(trial, samples));
}

static void release(struct trial *trial)
{
    struct gpu *gpu = trial->gpu;
    /* After an early return, queued work may still use the buffers, so is_lost waits for it. */
    if (trial->outcome != POINT_MEASURED && gpu->backend->is_lost(gpu)) {
        trial->session->gpu_lost = true;
        trial->outcome = POINT_FAILED;
        /* The cause is the GPU's error, whichever refusal it first showed as. */
        struct failure cause = {0};
        if (!gpu->backend->wait(gpu, &cause))
            trial->reason = cause;
    }
    while (trial->cleanup_count) {
        struct cleanup cleanup = trial->cleanups[--trial->cleanup_count];
        cleanup.release(gpu, cleanup.handle);
    }
    pool_free(&trial->pool);
    trial->state = NULL;
}

/* Chooses the best combination of tuned values. The search's samples are dropped, since the best of
 * many tries would overstate the result. */
static bool tune(struct trial *trial)
{
    const struct job *job = trial->job;
    job_choose_combination(job, ROLE_TUNED, 0, trial->chosen);
    /* A CPU has no shape of launch to tune, and each try would take long. */
    if (job_combination_count(job, ROLE_TUNED) == 1 || trial->device->kind == DEVICE_CPU)
        return true;
    trial->is_tuning = true;
    if (!prepare(trial, NULL) || !tuning_choose_best(trial))
        return false;
    release(trial);
    trial->iterations = 0;
    trial->is_tuning = false;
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

static double cycles_per_second(const struct sample *sample)
{
    return sample->cycles / sample->seconds;
}

static struct limit limit_for(const struct trial *trial, const struct samples *samples,
                              const struct sample_metric *metric)
{
    /* The clock of some cards moves all the time, so a nominal limit uses the samples' own clock.
     */
    static const struct sample_metric summed_clock = {.of = cycles_per_second};
    if (metric == &metric_per_clock && trial->limit_per_cycle > 0)
        return (struct limit){trial->limit_per_cycle, true};
    if (metric != &metric_bandwidth || trial->outcome != POINT_MEASURED)
        return (struct limit){.value = NAN};
    if (trial->limit_per_cycle > 0)
        return (struct limit){
            trial->limit_per_cycle * samples_estimate(samples, &summed_clock).value, true};
    return trial->limit;
}

static void record_metric(const struct trial *trial, const struct samples *samples, size_t index,
                          struct measurement *measurement)
{
    const struct sample_metric *metric = trial->job->probe->metrics[index];
    struct pool *pool = trial->session->pool;
    struct point *point = &measurement->points[index];
    struct limit limit = measurement->limits[index] = limit_for(trial, samples, metric);
    *point = (struct point){.x = (double)trial->chosen[0], .y = estimate_unknown()};
    if (trial->outcome != POINT_MEASURED) {
        point->reason = pool_printf(pool, "%s", trial->reason.message);
        return;
    }
    point->y = samples_estimate(samples, metric);
    point->limit = limit.nominal && metric == &metric_bandwidth ? limit.value : 0;
    point->noisy = samples->noisy;
    point->facts = json_object_size(trial->facts) ? trial->facts : NULL;
    if (trial->session->options->keep_samples) {
        point->raw_count = samples->count;
        point->raw = pool_alloc(pool, samples->count, sizeof *point->raw);
        samples_values(samples, metric, point->raw);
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
    struct trial trial = {
        .device = &session->device, .gpu = session->gpu, .session = session, .job = job};
    memcpy(trial.chosen, chosen, sizeof trial.chosen);
    arena_reset(&session->arena);
    uint64_t x = job->probe->adjust(&trial, chosen[0]);
    pool_free(&trial.pool);
    return x;
}

static struct trial start_trial(struct session *session, const struct job *job,
                                const uint64_t *chosen)
{
    struct trial trial = {.device = &session->device,
                          .gpu = session->gpu,
                          .seed = point_seed(session->options->seed, job->probe->name, chosen),
                          .session = session,
                          .job = job,
                          .limit = {.value = NAN},
                          .facts = pool_keep(session->pool, json_object())};
    memcpy(trial.chosen, chosen, sizeof trial.chosen);
    return trial;
}

static bool verify(struct trial *trial)
{
    return !trial->job->probe->verify || trial->job->probe->verify(trial);
}

static struct early_point *find_early_point(const struct trial *trial)
{
    for (size_t i = 0; i < trial->session->early_point_count; i++) {
        struct early_point *early = &trial->session->early_points[i];
        if (early->job == trial->job &&
            memcmp(early->chosen, trial->chosen, sizeof early->chosen) == 0)
            return early;
    }
    return NULL;
}

void point_sample_early(struct session *session, const struct job *job, const uint64_t *chosen,
                        size_t count, bool only_if_disturbed)
{
    struct trial trial = start_trial(session, job, chosen);
    struct early_point *early = find_early_point(&trial);
    if (!early) {
        early = POOL_APPEND(session->pool, session->early_points, session->early_point_count);
        *early = (struct early_point){
            job, .samples = pool_alloc(session->pool, 1, sizeof *early->samples)};
        memcpy(early->chosen, chosen, sizeof early->chosen);
    }
    if (only_if_disturbed && !early->samples->noisy)
        return;
    trial.iterations = early->iterations;
    bool goes_on = prepare(&trial, NULL);
    for (size_t i = 0; goes_on && i < count; i++)
        goes_on = samples_add_keeping_best(&trial, early->samples);
    if (goes_on && verify(&trial))
        early->iterations = trial.iterations;
    release(&trial);
    if (trial.outcome == POINT_FAILED)
        early->failure = pool_printf(session->pool, "%s", trial.reason.message);
}

/* For scripts/check-counters: $MEMSTRATA_PROFILE names probes, each of whose points then gives a
 * profiler one more sample. That is made long enough for the launch's own cost to vanish in it. */
static bool profile(struct trial *trial, double sample_seconds)
{
    static const double least_seconds = 400e-6;
    const struct probe *probe = trial->job->probe;
    const char *names = getenv("MEMSTRATA_PROFILE");
    void (*set_profiling)(struct gpu *, bool) = trial->gpu->backend->set_profiling;
    if (!names || !set_profiling ||
        !strstr(pool_printf(&trial->pool, " %s ", names),
                pool_printf(&trial->pool, " %s ", probe->name)))
        return true;
    bool is_latency = probe->metrics[0] == &metric_latency;
    for (int doublings = 0; !is_latency && probe->sampling.sample_seconds > 0 && doublings < 4 &&
                            ldexp(sample_seconds, doublings) < least_seconds;
         doublings++)
        trial->iterations *= 2;
    struct sample sample;
    set_profiling(trial->gpu, true);
    /* The profiler's start disturbs the caches, which one short chase does not outlast. */
    bool sampled =
        (!is_latency || samples_take_one(trial, &sample)) && samples_take_one(trial, &sample);
    set_profiling(trial->gpu, false);
    trial_note(trial, "profile", trial->session->profile_count++);
    trial_note(trial, "profile_iterations", trial->iterations);
    trial_note(trial, "profile_operations", sample.operations);
    trial_note(trial, "profile_bytes", sample.bytes);
    return sampled;
}

static bool is_spread(const struct trial *trial)
{
    struct sampling sampling = trial->job->probe->sampling;
    struct values first = trial->job->values[0];
    first.count = smaller(first.count, sampling.points_at_start ? sampling.points_at_start : 1);
    return sampling.spread && values_contain(first, trial->chosen[0]);
}

static bool measure(struct trial *trial, struct samples *samples)
{
    const struct early_point *early = find_early_point(trial);
    if (early && early->failure)
        return trial_fail(trial, "%s", early->failure);
    if (early) {
        *samples = *early->samples;
        trial->iterations = early->iterations;
    }
    bool spread = is_spread(trial);
    if (!tune(trial) || !prepare(trial, samples) ||
        !(spread ? samples_add_with_pauses : samples_add_until_precise)(trial, samples))
        return false;
    if (trial->session->options->keep_samples) {
        trial_note(trial, "iterations", trial->iterations);
        trial_note(trial, "sample_operations", samples->taken[0].operations);
        trial_note(trial, "sample_bytes", samples->taken[0].bytes);
    }
    return profile(trial, samples->taken[0].seconds) && verify(trial);
}

enum point_outcome point_sweep(struct session *session, const struct job *job,
                               const uint64_t *chosen, struct series *curve, const char **reason)
{
    struct trial trial = start_trial(session, job, chosen);
    trial.iterations = 1;
    if (!prepare(&trial, NULL) || !job->probe->sweep(&trial, curve))
        trial_fail(&trial, "the probe gave up without a reason");
    release(&trial);
    *reason = pool_printf(session->pool, "%s", trial.reason.message);
    return trial.outcome;
}

struct measurement point_measure(struct session *session, const struct job *job,
                                 const uint64_t *chosen)
{
    struct pool scratch = {0};
    struct trial trial = start_trial(session, job, chosen);
    struct samples *samples = pool_alloc(&scratch, 1, sizeof *samples);
    if (measure(&trial, samples))
        note_tuned_values(&trial);
    else if (trial.outcome == POINT_MEASURED)
        trial_fail(&trial, "the probe gave up without a reason");
    release(&trial);
    /* A point that the user asked for is never left out silently. */
    if (trial.outcome == POINT_CLIPPED && trial_is_set(&trial, job->probe->parameters[0].name))
        trial.outcome = POINT_SKIPPED;

    struct measurement measurement = {.outcome = trial.outcome};
    for (size_t i = 0; job->probe->metrics[i]; i++)
        record_metric(&trial, samples, i, &measurement);
    pool_free(&scratch);
    return measurement;
}
