#include "harness/process/supervisor.h"

#include "harness/device/clock.h"
#include "harness/device/host.h"
#include "harness/measure/interrupt.h"
#include "harness/probe/analysis.h"
#include "harness/probe/fitting.h"
#include "harness/process/child.h"
#include "harness/process/worker.h"
#include "reports/result/read.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

/* How long a worker that was asked to stop may take to hand in its points. */
static const double grace_seconds = 1.5;
enum { POLL_MS = 50 };
/* A longer time between two polls means that the whole job was suspended, as by Ctrl-Z. */
static const double longest_poll_seconds = 0.2;

/* In memory that the worker shares. */
struct progress {
    unsigned check_count; /* it rises as long as the worker makes progress */
    char activity[NODE_ACTIVITY_BYTES];
};

struct worker {
    const struct supervision *supervision;
    struct child child;
    struct progress *progress;
    bool has_gone_on; /* to the next GPU */
    unsigned last_check_count;
    double last_poll, stalled_seconds;
};

static void work(void *context, FILE *channel)
{
    const struct worker *worker = context;
    interrupt_count_checks(&worker->progress->check_count);
    worker_run(worker->supervision->plan, worker->supervision->options, worker->progress->activity,
               channel);
}

static void merge(struct pool *pool, const struct result *news, struct result *result)
{
    result->host = news->host;
    result->device = news->device;
    result->run.shared_gpu = news->run.shared_gpu;
    for (size_t i = 0; i < news->probe_count; i++)
        *POOL_APPEND(pool, result->probes, result->probe_count) = news->probes[i];
    for (size_t i = 0; i < news->finding_count; i++)
        *POOL_APPEND(pool, result->findings, result->finding_count) = news->findings[i];
}

/* Every planned probe appears in the file. With `culprit`, the first missing one is marked as
 * failed. */
static void add_missing_probes(const struct supervision *supervision, bool culprit, const char *why)
{
    struct result *result = supervision->result;
    for (; result->probe_count < supervision->plan->job_count; culprit = false) {
        const struct job *job = &supervision->plan->jobs[result->probe_count];
        struct probe_result *probe =
            POOL_APPEND(supervision->pool, result->probes, result->probe_count);
        *probe = probe_describe(job->probe, supervision->pool);
        probe->settings = job->settings;
        probe->status = culprit ? STATUS_FAILED : STATUS_SKIPPED;
        probe->reason =
            pool_printf(supervision->pool, "%s: %s", culprit ? "unfinished" : "not run", why);
        analysis_add_findings(job->probe, probe, supervision->pool, result);
    }
}

static void receive(struct supervision *supervision, const char *line, struct failure *failure)
{
    json_t *message = pool_keep(supervision->pool, json_loads(line, 0, NULL));
    struct result news;
    struct failure malformed = {0};
    if (json_object_get(message, "gpus")) {
        supervision->gpu_count = (unsigned)fact_number(message, "gpus");
    } else if (json_object_get(message, "opened")) {
        supervision->opened = true;
        supervision->plan =
            plan_fitted(supervision->plan, supervision->result->device, supervision->pool);
        plan_record_only_by_name(supervision->plan, supervision->result, supervision->pool);
    } else if (json_object_get(message, "busy")) {
        supervision->result->run.shared_gpu = true;
        add_missing_probes(supervision, false, fact_text(message, "busy"));
    } else if (json_object_get(message, "next")) {
        supervision->worker->has_gone_on = true;
    } else if (json_object_get(message, "error")) {
        supervision->bad_input = json_is_true(json_object_get(message, "bad_input"));
        failure_set(failure, "%s", fact_text(message, "error"));
    } else if (result_from_json(supervision->pool, message, &news, &malformed)) {
        merge(supervision->pool, &news, supervision->result);
    } else {
        failure_set(failure, "the measuring process sent nonsense: %s", malformed.message);
    }
}

static bool has_all_probes(const struct supervision *supervision)
{
    return supervision->result->probe_count == supervision->plan->job_count;
}

static bool is_hung(struct worker *worker)
{
    double now = clock_seconds();
    worker->stalled_seconds += fmin(now - worker->last_poll, longest_poll_seconds);
    worker->last_poll = now;
    unsigned check_count = *(volatile unsigned *)&worker->progress->check_count;
    if (check_count != worker->last_check_count)
        worker->stalled_seconds = 0;
    worker->last_check_count = check_count;
    return worker->stalled_seconds > worker->supervision->options->hang_seconds;
}

/* Such as " (GPU 0 with GPU 3)", or nothing. */
static const char *activity_of(const struct worker *worker)
{
    const char *activity = worker->progress->activity;
    return *activity
               ? pool_printf(worker->supervision->pool, " (%.*s)", NODE_ACTIVITY_BYTES, activity)
               : "";
}

static void check_reasons_to_stop(struct worker *worker, struct failure *failure)
{
    const struct run_options *options = worker->supervision->options;
    double timeout = options->timeout_seconds;
    if (interrupt_signal())
        failure_set(failure, "interrupted");
    if (timeout > 0 && worker->supervision->result->run.seconds > timeout)
        failure_set(failure, "the time limit of %g s ran out", timeout);
    if (is_hung(worker))
        failure_set(failure, "the GPU or its driver hung%s: no progress for %g s (--hang-timeout)",
                    activity_of(worker), options->hang_seconds);
}

/* Reads until the worker ends, goes on, or has not stopped in time after being asked to. */
static void follow(struct supervision *supervision, struct worker *worker, struct failure *failure)
{
    double start = worker->last_poll = clock_seconds();
    double give_up = INFINITY;
    while (!worker->child.ended && !worker->has_gone_on && clock_seconds() < give_up) {
        const char *line = child_read_line(&worker->child, POLL_MS);
        for (; line; line = worker->has_gone_on ? NULL : child_read_line(&worker->child, 0))
            receive(supervision, line, failure);
        supervision->result->run.seconds = clock_seconds() - start;

        if (supervision->opened &&
            !supervision->on_progress(supervision->context, supervision->plan, supervision->result))
            failure_set(failure, "the result could not be saved");
        if (!has_all_probes(supervision))
            check_reasons_to_stop(worker, failure);
        if (isinf(give_up) && (failure_is_set(failure) || has_all_probes(supervision))) {
            if (failure_is_set(failure) ||
                !worker_may_go_on(supervision->plan, supervision->options))
                kill(worker->child.pid, SIGTERM);
            give_up = clock_seconds() + grace_seconds;
        }
    }
}

static struct worker *start_worker(const struct supervision *supervision, struct failure *failure)
{
    struct worker *worker = pool_alloc(supervision->pool, 1, sizeof *worker);
    worker->supervision = supervision;
    worker->progress = mmap(NULL, sizeof *worker->progress, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (worker->progress == MAP_FAILED) {
        failure_set(failure, "cannot share memory with a process: %s", strerror(errno));
        return NULL;
    }
    if (child_start(&worker->child, work, worker, failure))
        return worker;
    munmap(worker->progress, sizeof *worker->progress);
    return NULL;
}

int supervisor_dismiss(struct worker *worker)
{
    int crash = child_finish(&worker->child);
    munmap(worker->progress, sizeof *worker->progress);
    return crash;
}

static void supervise(struct supervision *supervision, struct failure *failure)
{
    struct worker *worker = supervision->worker;
    worker->supervision = supervision;
    worker->has_gone_on = false;
    follow(supervision, worker, failure);
    if (worker->has_gone_on && !failure_is_set(failure))
        return;
    /* The driver takes a while to let a process go, and the caller can save and print meanwhile. */
    if (worker->child.ended && has_all_probes(supervision) && !supervision->options->takes_all)
        return;
    bool hung = !worker->child.ended;
    const char *activity = activity_of(worker);
    int crash = supervisor_dismiss(worker);
    supervision->worker = NULL;
    if (has_all_probes(supervision))
        return;
    if (crash)
        failure_set(failure, "the measuring process died%s: %s", activity, strsignal(crash));
    failure_set(failure, "the measuring process ended early");
    if (supervision->opened)
        add_missing_probes(supervision, hung || crash, failure->message);
}

void supervisor_run(struct supervision *supervision, struct failure *failure)
{
    struct result *result = supervision->result;
    result->host = pool_keep(supervision->pool, host_facts("", NAN));
    result->device = pool_keep(supervision->pool, device_facts(&(struct device){0}));
    plan_record_only_by_name(supervision->plan, result, supervision->pool);

    if (!supervision->worker)
        supervision->worker = start_worker(supervision, failure);
    if (supervision->worker)
        supervise(supervision, failure);
    result->run.complete = !failure_is_set(failure);
    if (!result->run.complete)
        result->run.error = pool_printf(supervision->pool, "%s", failure->message);
}
