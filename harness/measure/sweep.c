#include "harness/measure/sweep.h"

#include "harness/device/clock.h"
#include "harness/measure/bisect.h"
#include "harness/measure/interrupt.h"
#include "harness/measure/point.h"
#include "harness/probe/analysis.h"
#include "harness/probe/selector.h"

#include <math.h>

enum { MAX_RETRIES = 2, EARLY_SAMPLES = 11 };

/* Most of a CPU's long points are noisy, and trying them again would double its run. */
static const double most_cpu_seconds_to_retry = 0.1;

struct sweep {
    struct session *session;
    const struct job *job;
    struct probe_result result;
    uint64_t chosen[PROBE_MAX_PARAMETERS];
    size_t first_series; /* of the current combination, which has one series for each metric */
    size_t measured_points;
    const char *skip_reason;
};

static bool must_stop(const struct sweep *sweep)
{
    return sweep->session->gpu_lost || interrupt_signal();
}

static void insert_point(struct pool *pool, struct series *series, struct point point)
{
    struct point *slot = POOL_APPEND(pool, series->points, series->point_count);
    for (; slot > series->points && slot[-1].x > point.x; slot--)
        *slot = slot[-1];
    *slot = point;
}

static double relative_width(const struct point *point)
{
    return (point->y.high - point->y.low) / point->y.value;
}

/* Whether the point's interval is wider than the tolerance of a finding that is read from it. */
static bool could_mislead_a_gate(const struct sweep *sweep, const struct point *point)
{
    for (const struct finding_spec *spec = sweep->job->probe->findings; spec->id; spec++)
        if (relative_width(point) > spec->tolerance.same_card && spec->source == SOURCE_MEASURED &&
            (selector_find(&sweep->result, spec->at).point == point ||
             (spec->over && selector_find(&sweep->result, spec->over).point == point)))
            return true;
    return false;
}

static bool is_disturbed(const struct sweep *sweep, size_t index)
{
    const struct series *all = &sweep->result.series[sweep->first_series];
    for (size_t i = 0; all->points[index].noisy && sweep->job->probe->metrics[i]; i++)
        if (could_mislead_a_gate(sweep, &all[i].points[index]))
            return true;
    return false;
}

/* Keeps the try with the narrower interval, and not the faster one, which would bias the result. */
static void measure_again_if_disturbed(struct sweep *sweep, uint64_t x)
{
    const struct probe *probe = sweep->job->probe;
    struct series *all = &sweep->result.series[sweep->first_series];
    const struct point *first = series_point(all, (double)x);
    size_t index = (size_t)(first - all->points);
    for (int tries = 0; tries < MAX_RETRIES && is_disturbed(sweep, index) && !must_stop(sweep);
         tries++) {
        struct measurement again = point_measure(sweep->session, sweep->job, sweep->chosen);
        bool failed = again.outcome == POINT_FAILED;
        if (!failed && !(relative_width(again.points) < relative_width(first)))
            continue;
        for (size_t i = 0; probe->metrics[i]; i++) {
            all[i].points[index] = again.points[i];
            if (failed && !sweep->result.reason)
                sweep->result.reason = again.points[i].reason;
        }
    }
}

static void measure(struct sweep *sweep, uint64_t x)
{
    sweep->chosen[0] = x;
    double start = clock_seconds();
    struct measurement measurement = point_measure(sweep->session, sweep->job, sweep->chosen);
    bool was_brief = clock_seconds() - start < most_cpu_seconds_to_retry;
    for (size_t i = 0; sweep->job->probe->metrics[i]; i++) {
        struct series *series = &sweep->result.series[sweep->first_series + i];
        const char *reason = measurement.points[i].reason;
        if (measurement.outcome != POINT_CLIPPED)
            insert_point(sweep->session->pool, series, measurement.points[i]);
        if (measurement.limits[i].value > fmax(0, series->limit.value))
            series->limit = measurement.limits[i];
        if (measurement.outcome == POINT_FAILED && !sweep->result.reason)
            sweep->result.reason = reason;
        if (!sweep->skip_reason)
            sweep->skip_reason = reason;
    }
    sweep->measured_points += measurement.outcome == POINT_MEASURED;
    if (measurement.outcome == POINT_MEASURED && !sweep->job->probe->sampling.spread &&
        (was_brief || sweep->session->device.kind != DEVICE_CPU))
        measure_again_if_disturbed(sweep, x);
}

static bool measure_unless_stopped(void *sweep, uint64_t x)
{
    if (must_stop(sweep))
        return false;
    measure(sweep, x);
    return true;
}

static void refine(struct sweep *sweep)
{
    uint64_t grain = sweep->job->probe->parameters[0].grain;
    sweep_bisect(&sweep->result.series[sweep->first_series], grain ? grain : 1,
                 sweep->session->device.kind == DEVICE_CPU ? BISECT_ROUGHLY
                                                           : sweep->job->probe->refine,
                 measure_unless_stopped, sweep);
}

static json_t *combination_to_json(const struct sweep *sweep)
{
    json_t *params = json_object();
    for (size_t i = 1; sweep->job->probe->parameters[i].name; i++) {
        const struct parameter *parameter = &sweep->job->probe->parameters[i];
        if (parameter->role != ROLE_TUNED)
            json_object_set_new(params, parameter->name,
                                parameter->role == ROLE_LIST
                                    ? parameter_values_to_json(parameter, sweep->job->values[i])
                                    : parameter_value_to_json(parameter, sweep->chosen[i]));
    }
    return params;
}

static void measure_preset_point(struct sweep *sweep, uint64_t x)
{
    if (sweep->job->probe->adjust) {
        sweep->chosen[0] = x;
        x = point_adjust(sweep->session, sweep->job, sweep->chosen);
        if (x == 0 || series_point(&sweep->result.series[sweep->first_series], (double)x))
            return;
    }
    measure(sweep, x);
}

static void measure_points(struct sweep *sweep)
{
    const struct probe *probe = sweep->job->probe;
    const struct values *xs = &sweep->job->values[0];
    bool users_points = json_object_get(sweep->job->settings, probe->parameters[0].name);
    for (size_t i = 0; i < xs->count && !must_stop(sweep); i++)
        (users_points ? measure : measure_preset_point)(sweep, xs->items[i]);
    /* A quick run, and one on a CPU, bisects only for a finding that every device has. */
    bool thin = (sweep->session->options->preset == PRESET_QUICK ||
                 sweep->session->device.kind == DEVICE_CPU) &&
                (!probe->findings[0].id || probe->findings[0].optional);
    if (probe->refine && !users_points && !thin)
        refine(sweep);
}

static void measure_whole_curve(struct sweep *sweep)
{
    const char *reason;
    enum point_outcome outcome = point_sweep(sweep->session, sweep->job, sweep->chosen,
                                             &sweep->result.series[sweep->first_series], &reason);
    if (outcome == POINT_MEASURED)
        sweep->measured_points++;
    else if (outcome == POINT_FAILED)
        sweep->result.reason = reason;
    else
        sweep->skip_reason = reason;
}

static void measure_combination(struct sweep *sweep)
{
    const struct probe *probe = sweep->job->probe;
    struct pool *pool = sweep->session->pool;
    struct probe_result *result = &sweep->result;
    json_t *params = pool_keep(pool, combination_to_json(sweep));
    sweep->first_series = result->series_count;
    for (size_t i = 0; probe->metrics[i]; i++)
        *POOL_APPEND(pool, result->series, result->series_count) = (struct series){
            .params = params, .metric = probe->metrics[i]->metric, .limit = {.value = NAN}};
    (probe->sweep ? measure_whole_curve : measure_points)(sweep);
    if (result->series[sweep->first_series].point_count == 0)
        result->series_count = sweep->first_series;
}

/* Deals `samples` out evenly over the jobs that come before the job at `turn`. */
static bool is_due(size_t next_job, size_t turn, size_t samples)
{
    return (next_job + 1) * samples / turn > next_job * samples / turn;
}

/* Samples the point `index` of each curve. */
static void sample_points(struct session *session, const struct job *job, size_t index,
                          size_t count, bool only_if_disturbed)
{
    uint64_t chosen[PROBE_MAX_PARAMETERS] = {job->values[0].items[index]};
    for (size_t i = 0; i < job_combination_count(job, ROLE_SWEPT) && !session->gpu_lost; i++) {
        job_choose_combination(job, ROLE_SWEPT, i, chosen);
        point_sample_early(session, job, chosen, count, only_if_disturbed);
    }
}

void sweep_sample_early(struct session *session, const struct plan *plan, size_t next_job)
{
    for (size_t turn = next_job + 1; turn < plan->job_count; turn++) {
        const struct job *job = &plan->jobs[turn];
        size_t at_start = smaller(job->probe->sampling.points_at_start, job->values[0].count);
        if (at_start) {
            for (size_t i = 0; next_job == 0 && i < at_start; i++)
                sample_points(session, job, i, STATISTICS_MIN_SAMPLES, false);
        } else if (job->probe->sampling.spread && is_due(next_job, turn, 2 * EARLY_SAMPLES)) {
            /* On a busy host, more samples fall halfway between the usual ones. */
            sample_points(session, job, 0, 1, !is_due(next_job, turn, EARLY_SAMPLES));
        }
    }
}

static struct probe_result sweep_once(struct session *session, const struct job *job)
{
    struct sweep sweep = {session, job, .result = probe_describe(job->probe, session->pool)};
    for (size_t i = 0; i < job_combination_count(job, ROLE_SWEPT) && !must_stop(&sweep); i++) {
        job_choose_combination(job, ROLE_SWEPT, i, sweep.chosen);
        measure_combination(&sweep);
    }

    struct probe_result result = sweep.result;
    result.settings = job->settings;
    if (result.reason) {
        result.status = STATUS_FAILED;
    } else if (interrupt_signal() || sweep.measured_points == 0) {
        result.status = STATUS_SKIPPED;
        result.reason = interrupt_signal() ? "the run was stopped" : sweep.skip_reason;
    }
    return result;
}

struct probe_result sweep_run(struct session *session, const struct job *job)
{
    double start = clock_seconds();
    struct probe_result result = sweep_once(session, job);
    struct analysis analysis = {&result, &session->result, session->pool};
    for (int tries = 0; tries < MAX_RETRIES && result.status == STATUS_OK &&
                        job->probe->is_disturbed && job->probe->is_disturbed(&analysis);
         tries++)
        result = sweep_once(session, job);
    result.seconds = clock_seconds() - start;
    return result;
}
