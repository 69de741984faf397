#include "harness/process/worker.h"

#include "harness/backend/offers.h"
#include "harness/backend/roster.h"
#include "harness/device/host.h"
#include "harness/measure/cache_survey.h"
#include "harness/measure/interrupt.h"
#include "harness/measure/monitor.h"
#include "harness/measure/runtime_check.h"
#include "harness/measure/sweep.h"
#include "harness/probe/analysis.h"
#include "harness/probe/fitting.h"
#include "reports/result/write.h"

#include <stdlib.h>
#include <string.h>

/* A run of a few probes needs few of the kernels, and may need no host memory. */
enum { LEAST_JOBS_TO_WORK_AHEAD = 30 };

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

/* `is_end` has the NVLinks read again. */
static void record_facts(const struct session *session, const struct monitor *monitor, bool is_end,
                         struct result *news)
{
    const struct nvlinks *at_start = &session->nvlinks;
    monitor_record(monitor, news);
    if (is_end && at_start->active) {
        struct nvlinks now = nvlinks_read(session->nvml);
        nvlinks_add_facts(at_start, &now, news->device);
    } else if (session->device.kind != DEVICE_CPU) {
        nvlinks_add_facts(at_start, at_start, news->device);
    }
    if (session->node)
        node_add_facts(session->node, news->device);
}

/* Sends the facts alone, and yields them. */
static struct result send_facts(const struct session *session, const struct monitor *monitor,
                                FILE *channel)
{
    json_t *host = host_facts(monitor->device->pci_address, nvml_gpu_count(monitor->nvml));
    struct result news = {.host = pool_keep(monitor->pool, host)};
    record_facts(session, monitor, false, &news);
    send_message(channel, result_to_json(&news));
    return news;
}

static void run_jobs(struct session *session, struct monitor *monitor, const struct plan *plan,
                     FILE *channel)
{
    send_message(channel, json_pack("{sb}", "opened", true));
    struct result news = send_facts(session, monitor, channel);

    struct result *all = &session->result;
    all->device = news.device;
    plan = plan_fitted(plan, news.device, session->pool);
    for (size_t i = 0; i < plan->job_count && !interrupt_signal() && !session->gpu_lost; i++) {
        all->run.shared_gpu = news.run.shared_gpu;
        /* Builds hold the driver's locks, which would show in what the host's clock times. */
        bool on_host = plan->jobs[i].probe->clock == PACED_BY_HOST;
        if (!session->backend->finish_building ||
            session->backend->finish_building(session->gpu, on_host))
            sweep_sample_early(session, plan, i);
        if (plan->jobs[i].probe->draws_full_power)
            monitor_expect_full_power(monitor);
        struct probe_result probe = sweep_run(session, &plan->jobs[i]);
        /* The supervisor would take a last probe that was cut short for a finished run. */
        if (interrupt_signal())
            send_error(channel, &(struct failure){"interrupted"}, false);
        if (session->node)
            node_mark_broken(session->node, &probe);
        bool is_end = i + 1 == plan->job_count || session->gpu_lost;
        monitor_look(monitor, &probe, is_end);
        size_t known = all->finding_count;
        analysis_add_findings(plan->jobs[i].probe, &probe, session->pool, all);
        *POOL_APPEND(session->pool, all->probes, all->probe_count) = probe;

        record_facts(session, monitor, is_end, &news);
        news.probes = &probe;
        news.probe_count = 1;
        news.finding_count = all->finding_count - known;
        news.findings = news.finding_count ? all->findings + known : NULL;
        send_message(channel, result_to_json(&news));
    }
}

static bool measure(struct session *session, struct monitor *monitor, const struct plan *plan,
                    FILE *channel, struct failure *failure)
{
    const struct run_options *options = session->options;
    /* Pinning is slow, and only the thorough preset's copies are larger. */
    size_t pinned_bytes = (size_t)(options->preset == PRESET_THOROUGH ? 256 : 64) << 20;
    size_t device_bytes = options->max_device_bytes;
    /* The node's buffers count against the limit. One byte leaves no room, where 0 is no limit. */
    if (session->node && device_bytes >= node_bytes(&session->device))
        device_bytes = device_bytes - node_bytes(&session->device) + 1;
    /* A CPU's buffers come out of the memory that everything else on the machine needs. */
    if (!device_bytes && session->device.kind == DEVICE_CPU)
        device_bytes =
            (size_t)fmax(0x1p30, 1.125 * (double)device_dram_footprint(&session->device));
    arena_start(&session->arena, session->gpu, &session->device, device_bytes, pinned_bytes);
    if (session->node)
        session->arena.free_device_bytes -=
            smaller(node_bytes(&session->device), session->arena.free_device_bytes);

    bool is_long = plan->job_count >= LEAST_JOBS_TO_WORK_AHEAD;
    /* An integrated device shares its power and its memory with the host's threads. */
    if (is_long && !session->device.integrated)
        arena_touch_ahead(&session->arena);
    if (is_long && session->backend->start_building)
        session->backend->start_building(session->gpu);
    if (monitor_start(monitor, session->gpu, failure) &&
        (session->device.kind != DEVICE_CPU || runtime_check(session, failure)) &&
        (!session->device.needs_cache_survey || cache_survey(session, failure)))
        run_jobs(session, monitor, plan, channel);
    if (session->gpu_lost)
        failure_set(failure, "an error left the GPU unusable");
    if (session->backend->frees_at_exit && !worker_may_go_on(plan, options))
        arena_abandon_extras(&session->arena);
    arena_stop(&session->arena);
    return !failure_is_set(failure);
}

/* The driver reads these once, when it starts. A user's values could make it wait for every launch,
 * or queue streams behind each other, which would show in the results. */
static void set_driver_variables(bool has_peer_jobs)
{
    unsetenv("CUDA_LAUNCH_BLOCKING");
    unsetenv("CUDA_DEVICE_MAX_COPY_CONNECTIONS");
    /* The probes of one GPU keep at most two streams busy, and the driver takes about 10 ms to open
     * and close each further work queue. Copies between GPUs get as many as any program. */
    if (has_peer_jobs)
        unsetenv("CUDA_DEVICE_MAX_CONNECTIONS");
    else
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "2", true);
}

/* Describes the GPU that --device names, as far as is possible. Fails if it cannot be opened. */
static bool find_gpu(struct session *session, struct nvml *nvml, unsigned usable_count,
                     unsigned *index, bool *bad_input, FILE *channel, struct failure *failure)
{
    struct roster roster = roster_make(session->backend, usable_count, nvml, session->pool);
    send_message(channel, json_pack("{si}", "gpus", (int)roster_count(&roster)));
    bool mistyped = false;
    if (roster_count(&roster) &&
        roster_find(&roster, session->options->device, index, &mistyped, failure))
        return roster_describe(&roster, *index, &session->device, failure);
    *bad_input = mistyped && usable_count > 0;
    return false;
}

/* NVML may know more about the cause than the back end's error tells. */
static void send_diagnosis(const struct session *session, const struct monitor *monitor,
                           const struct failure *failure, bool bad_input, FILE *channel)
{
    nvml_check_gpu(monitor->nvml);
    send_facts(session, monitor, channel);
    const char *state = nvml_gpu_error(monitor->nvml);
    struct failure explained = {0};
    failure_set(&explained, "%s%s", failure->message,
                !state                       ? ""
                : strcmp(state, "lost") == 0 ? "; NVML says that the GPU is lost"
                                             : "; NVML says that the GPU requires a reset");
    send_error(channel, &explained, bad_input);
}

static size_t count_peer_jobs(const struct plan *plan)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->job_count; i++)
        count += (plan->jobs[i].probe->capabilities & CAPABILITY_PEERS) != 0;
    return count;
}

static bool open_and_measure(struct session *session, struct monitor *monitor, unsigned index,
                             const struct plan *plan, FILE *channel, struct failure *failure)
{
    struct node *node = session->node;
    monitor->index = index;
    /* Opening the GPU allocates the driver's host buffers, and it may crash or hang. */
    host_bind_near_gpu(session->nvml);
    send_facts(session, monitor, channel);
    if (node && node->gpus[index].busy && count_peer_jobs(plan) == plan->job_count) {
        send_message(channel, json_pack("{ss}", "busy", node_open(node, index)));
        return true;
    }
    if (node)
        node->gpus[index].has_context = true;
    session->gpu = session->backend->open(index, &session->device, session->pool, failure);
    return session->gpu && measure(session, monitor, plan, channel, failure);
}

/* Returns whether this process should measure the next GPU too. */
static bool run_on(struct node *node, const struct plan *plan, const struct run_options *options,
                   FILE *channel)
{
    const struct backend *backend = node->backend;
    struct failure failure = {0};
    unsigned usable_count;
    if (!backend->count(&usable_count, &failure))
        usable_count = 0;

    struct pool pool = {0};
    struct session session = {.options = options, .pool = &pool, .backend = backend};
    struct nvml *nvml = session.nvml = nvml_open(&pool);
    unsigned index = 0;
    bool bad_input = false;
    bool found = find_gpu(&session, nvml, usable_count, &index, &bad_input, channel, &failure);
    /* The error names other devices, but none is used instead: a broken driver must not pass as a
     * measured CPU. */
    if (usable_count == 0) {
        struct failure cause = failure;
        failure = (struct failure){0};
        failure_set(&failure, "%s%s", cause.message, offers_suggest(backend, &pool));
    }
    struct monitor monitor = monitor_open(nvml, &session.device, &pool);
    session.nvlinks = nvlinks_read(nvml);
    if (found && backend->peers && count_peer_jobs(plan)) {
        node_start_turn(node, usable_count, index);
        session.node = node;
    }
    bool measured = found && open_and_measure(&session, &monitor, index, plan, channel, &failure);
    if (!measured)
        send_diagnosis(&session, &monitor, &failure, bad_input, channel);
    if (session.gpu)
        backend->close(session.gpu);
    nvml_close(nvml);
    pool_free(&pool);
    return measured && session.node && worker_may_go_on(plan, options) && !node->spoilt &&
           index + 1 < usable_count && !interrupt_signal();
}

bool worker_may_go_on(const struct plan *plan, const struct run_options *options)
{
    return options->takes_all && count_peer_jobs(plan) == plan->job_count;
}

void worker_run(const struct plan *plan, const struct run_options *options, char *activity,
                FILE *channel)
{
    struct run_options own = *options;
    struct node node = {backend_named_by(options->device, &own.device),
                        .max_device_bytes = options->max_device_bytes,
                        .takes_all = options->takes_all};
    node.activity = activity;
    if (node.backend) {
        set_driver_variables(count_peer_jobs(plan) > 0);
        while (run_on(&node, plan, &own, channel)) {
            send_message(channel, json_pack("{sb}", "next", true));
            own.device = pool_printf(&node.pool, "%u", node.own + 1);
        }
        node_close(&node);
        return;
    }
    struct pool pool = {0};
    struct failure failure = {0};
    failure_set(&failure,
                "this memstrata was built without CUDA, so it has no default GPU (for one, install "
                "nvcc and build again in a fresh folder)%s",
                offers_suggest(NULL, &pool));
    send_error(channel, &failure, false);
    pool_free(&pool);
}
