#include "harness/process/worker.h"

#include "harness/device/monitor.h"
#include "harness/measure/sweep.h"
#include "harness/probe/analysis.h"
#include "harness/process/interrupt.h"
#include "reports/result/write.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void send_message(FILE *channel, json_t *message)
{
    json_dumpf(message, channel, JSON_COMPACT);
    fputc('\n', channel);
    fflush(channel);
    json_decref(message);
}

static void send_error(FILE *channel, const struct failure *failure, bool bad_input)
{
    send_message(channel, json_pack("{ss sb}", "error", failure->message, "bad_input", bad_input));
}

static bool uuid_starts_with(const char *uuid, const char *typed)
{
    size_t length = strlen(typed);
    return strncasecmp(uuid, typed, length) == 0 ||
           strncasecmp(uuid + strlen("GPU-"), typed, length) == 0;
}

/* `bad_input` tells a typing mistake from a GPU that does not answer. */
static bool find_gpu(const char *typed, unsigned count, unsigned *index, bool *bad_input,
                     struct failure *failure)
{
    *bad_input = true;
    if (strlen(typed) < SHORTEST_UUID) {
        *index = (unsigned)strtoul(typed, NULL, 10);
        return *index < count ||
               FAIL(failure, "--device %s: the visible GPUs are 0 to %u", typed, count - 1);
    }
    struct failure silent_gpu = {0};
    unsigned matches = 0;
    for (unsigned i = 0; i < count; i++) {
        struct device device;
        if (gpu_describe(i, &device, &silent_gpu) && uuid_starts_with(device.uuid, typed)) {
            *index = i;
            matches++;
        }
    }
    *bad_input = matches || !failure_is_set(&silent_gpu);
    return matches == 1 || FAIL(failure, "--device %s: %s", typed,
                                matches      ? "several UUIDs start so"
                                : *bad_input ? "no visible GPU has that UUID"
                                             : silent_gpu.message);
}

static void flag_throttled(struct probe_result *probe)
{
    for (size_t i = 0; i < probe->series_count; i++)
        for (size_t j = 0; j < probe->series[i].point_count; j++)
            probe->series[i].points[j].throttled = true;
}

static void run_jobs(struct session *session, struct monitor *monitor, const struct plan *plan,
                     FILE *channel)
{
    struct result news = {.host = pool_keep(session->pool, host_facts(&session->device))};
    monitor_record(monitor, &news);
    send_message(channel, result_to_json(&news));

    struct result *all = &session->result;
    all->device = news.device;
    for (size_t i = 0; i < plan->job_count && !interrupt_signal() && !session->gpu_lost; i++) {
        sweep_sample_early(session, plan, i);
        struct probe_result probe = sweep_run(session, &plan->jobs[i]);
        /* The supervisor would take a last probe that was cut short for a finished run. */
        if (interrupt_signal())
            send_error(channel, &(struct failure){"interrupted"}, false);
        if (monitor_look(monitor, i + 1 == plan->job_count || session->gpu_lost))
            flag_throttled(&probe);
        size_t known = all->finding_count;
        analysis_add_findings(plan->jobs[i].probe, &probe, session->pool, all);
        *POOL_APPEND(session->pool, all->probes, all->probe_count) = probe;

        monitor_record(monitor, &news);
        news.probes = &probe;
        news.probe_count = 1;
        news.finding_count = all->finding_count - known;
        news.findings = news.finding_count ? all->findings + known : NULL;
        send_message(channel, result_to_json(&news));
    }
}

static bool measure(struct session *session, const struct plan *plan, FILE *channel,
                    struct failure *failure)
{
    const struct run_options *options = session->options;
    session->reports = gpu_alloc(MEMORY_PINNED, MAX_TIMED_BLOCKS * sizeof *session->reports);
    if (!session->reports)
        return FAIL(failure, "no host memory can be pinned for the kernels' reports");
    /* Pinning is slow, and the quick preset's copies are smaller. */
    size_t pinned_bytes = (size_t)(options->preset == PRESET_QUICK ? 64 : 256) << 20;
    arena_start(&session->arena, &session->device, options->max_device_bytes, pinned_bytes);

    struct monitor monitor;
    if (monitor_start(&monitor, session->gpu, &session->device, session->pool, failure))
        run_jobs(session, &monitor, plan, channel);
    if (session->gpu_lost)
        failure_set(failure, "an error left the GPU unusable");
    monitor_stop(&monitor);
    arena_stop(&session->arena);
    gpu_free(MEMORY_PINNED, session->reports);
    return !failure_is_set(failure);
}

void worker_run(const struct plan *plan, const struct run_options *options, FILE *channel)
{
    struct failure failure = {0};
    unsigned count;
    unsigned index = 0;
    if (!gpu_count(&count, &failure)) {
        send_error(channel, &failure, false);
        return;
    }
    send_message(channel, json_pack("{si}", "gpus", (int)count));
    bool bad_input;
    if (!find_gpu(options->device, count, &index, &bad_input, &failure)) {
        send_error(channel, &failure, bad_input);
        return;
    }

    struct pool pool = {0};
    struct session session = {.options = options, .pool = &pool};
    if (gpu_describe(index, &session.device, &failure))
        session.gpu = gpu_open(index, &session.device, &pool, &failure);
    if (!session.gpu || !measure(&session, plan, channel, &failure))
        send_error(channel, &failure, false);
    if (session.gpu)
        gpu_close(session.gpu);
    pool_free(&pool);
}
