#include "harness/process/supervisor.h"

#include "harness/measure/clock.h"
#include "harness/probe/analysis.h"
#include "harness/process/child.h"
#include "harness/process/interrupt.h"
#include "harness/process/worker.h"
#include "reports/result/read.h"

#include <math.h>
#include <signal.h>
#include <string.h>

/* How long a worker that was asked to stop may take to hand in its points. */
static const double grace_seconds = 1.5;
enum { POLL_MS = 50 };

static void work(void *context, FILE *channel)
{
    const struct supervision *supervision = context;
    worker_run(supervision->plan, supervision->options, channel);
}

static void merge(struct pool *pool, const struct result *news, struct result *result)
{
    result->host = news->host;
    result->device = news->device;
    result->run.shared_gpu = news->run.shared_gpu;
    result->run.warnings = news->run.warnings;
    result->run.warning_count = news->run.warning_count;
    for (size_t i = 0; i < news->probe_count; i++)
        *POOL_APPEND(pool, result->probes, result->probe_count) = news->probes[i];
    for (size_t i = 0; i < news->finding_count; i++)
        *POOL_APPEND(pool, result->findings, result->finding_count) = news->findings[i];
}

/* Returns whether the result has grown. */
static bool receive(struct supervision *supervision, const char *line, bool *bad_input,
                    struct failure *failure)
{
    json_t *message = pool_keep(supervision->pool, json_loads(line, 0, NULL));
    if (json_object_get(message, "gpus")) {
        supervision->gpu_count = (unsigned)fact_number(message, "gpus");
        return false;
    }
    if (json_object_get(message, "error")) {
        *bad_input = json_is_true(json_object_get(message, "bad_input"));
        return FAIL(failure, "%s", fact_text(message, "error"));
    }
    struct result news;
    struct failure malformed = {0};
    if (!result_from_json(supervision->pool, message, &news, &malformed))
        return FAIL(failure, "the measuring process sent nonsense: %s", malformed.message);
    merge(supervision->pool, &news, supervision->result);
    return true;
}

/* Every planned probe appears in the file. `culprit`: the first one missing is to blame. */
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

static bool has_failed_probe(const struct result *result)
{
    for (size_t i = 0; i < result->probe_count; i++)
        if (result->probes[i].status == STATUS_FAILED)
            return true;
    return false;
}

/* Reads until the worker ends, or has let its grace run out. */
static void follow(struct supervision *supervision, struct child *worker, bool *bad_input,
                   struct failure *failure)
{
    double start = clock_seconds();
    double timeout = supervision->options->timeout_seconds;
    double give_up = INFINITY;
    while (!worker->ended && clock_seconds() < give_up) {
        bool grown = false;
        const char *line = child_read_line(worker, POLL_MS);
        for (; line; line = child_read_line(worker, 0))
            grown |= receive(supervision, line, bad_input, failure);
        supervision->result->run.seconds = clock_seconds() - start;

        if (grown && !supervision->on_progress(supervision->context, supervision->result))
            failure_set(failure, "the result could not be saved");
        if (interrupt_signal())
            failure_set(failure, "interrupted");
        if (timeout > 0 && supervision->result->run.seconds > timeout &&
            supervision->result->probe_count < supervision->plan->job_count)
            failure_set(failure, "the time limit of %g s ran out", timeout);
        bool all_done = supervision->result->probe_count == supervision->plan->job_count;
        if (isinf(give_up) && (failure_is_set(failure) || all_done)) {
            kill(worker->pid, SIGTERM);
            give_up = clock_seconds() + grace_seconds;
        }
    }
}

enum run_end supervisor_run(struct supervision *supervision, struct failure *failure)
{
    struct child worker;
    bool bad_input = false;
    if (!child_start(&worker, work, supervision, failure))
        return RUN_CUT_SHORT;
    follow(supervision, &worker, &bad_input, failure);
    bool hung = !worker.ended;
    int crash = child_finish(&worker);

    struct result *result = supervision->result;
    bool unfinished = result->probe_count < supervision->plan->job_count;
    if (unfinished && crash)
        failure_set(failure, "the measuring process died: %s", strsignal(crash));
    else if (unfinished)
        failure_set(failure, "the measuring process ended early");
    if (result->device)
        add_missing_probes(supervision, hung || crash, failure->message);
    result->run.complete = !failure_is_set(failure) && !has_failed_probe(result);
    return bad_input ? RUN_BAD_INPUT : failure_is_set(failure) ? RUN_CUT_SHORT : RUN_FINISHED;
}
