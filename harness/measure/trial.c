#include "harness/measure/trial.h"

#include "harness/device/clock.h"
#include "reports/base/units.h"
#include "reports/result/write.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *trial_state(struct trial *trial, size_t bytes)
{
    if (!trial->state)
        trial->state = pool_alloc(&trial->pool, 1, bytes);
    return trial->state;
}

static size_t parameter_index(const struct trial *trial, const char *name)
{
    const struct probe *probe = trial->job->probe;
    for (size_t i = 0; probe->parameters[i].name; i++)
        if (strcmp(probe->parameters[i].name, name) == 0)
            return i;
    fprintf(stderr, "memstrata: bug: %s has no parameter '%s'\n", probe->name, name);
    abort();
}

uint64_t trial_value(const struct trial *trial, const char *name)
{
    return trial->chosen[parameter_index(trial, name)];
}

uint32_t trial_u32(const struct trial *trial, const char *name)
{
    return (uint32_t)trial_value(trial, name);
}

const uint64_t *trial_list(const struct trial *trial, const char *name)
{
    return trial->job->values[parameter_index(trial, name)].items;
}

bool trial_is_set(const struct trial *trial, const char *name)
{
    return json_object_get(trial->job->settings, name) != NULL;
}

bool trial_is_quick(const struct trial *trial)
{
    return trial->session->options->preset == PRESET_QUICK;
}

bool trial_has_finding(const struct trial *trial, const char *id)
{
    return finding_is_sound(result_finding(&trial->session->result, id));
}

double trial_optional_finding(const struct trial *trial, const char *id)
{
    const struct finding *finding = result_finding(&trial->session->result, id);
    return finding_is_sound(finding) ? finding->estimate.value : NAN;
}

bool trial_finding(struct trial *trial, const char *id, double *value)
{
    *value = trial_optional_finding(trial, id);
    return trial_has_finding(trial, id) ||
           trial_skip(trial, "it needs %s, which was not determined", id);
}

static bool end_point(struct trial *trial, enum point_outcome outcome)
{
    if (trial->outcome == POINT_MEASURED)
        trial->outcome = outcome;
    return false;
}

bool trial_clip(struct trial *trial)
{
    failure_set(&trial->reason, trial->device->kind == DEVICE_CPU
                                    ? "it is too large for a CPU: choose a smaller point with --set"
                                    : "it lies beyond this GPU's limits");
    return end_point(trial, POINT_CLIPPED);
}

bool trial_skip(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    failure_set(&trial->reason, "%s", pool_vprintf(trial->session->pool, format, arguments));
    va_end(arguments);
    return end_point(trial, POINT_SKIPPED);
}

bool trial_fail(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    failure_set(&trial->reason, "%s", pool_vprintf(trial->session->pool, format, arguments));
    va_end(arguments);
    return end_point(trial, POINT_FAILED);
}

bool trial_needs(struct trial *trial, unsigned capabilities)
{
    const struct backend *backend = trial->gpu->backend;
    unsigned unoffered = capabilities & ~backend_capabilities(backend);
    unsigned lacking = capabilities & trial->device->lacking_capabilities;
    unsigned unbuilt = capabilities & trial->device->unbuilt_capabilities;
    if (unoffered)
        return trial_skip(trial, "it needs %s, which the %s back end lacks",
                          capability_name(unoffered), backend->name);
    if (lacking)
        return trial_skip(trial, "it needs %s, which this %s lacks", capability_name(lacking),
                          trial->device->kind == DEVICE_GPU ? "GPU" : "device");
    return !unbuilt ||
           trial_skip(
               trial,
               "it needs %s, which this build lacks: its kernels were compiled for an older GPU",
               capability_name(unbuilt));
}

bool trial_has(const struct trial *trial, unsigned capabilities)
{
    const struct device *device = trial->device;
    unsigned missing = ~backend_capabilities(trial->gpu->backend) | device->lacking_capabilities |
                       device->unbuilt_capabilities;
    return !(capabilities & missing);
}

bool trial_needs_threads(struct trial *trial, uint64_t threads)
{
    return threads <= trial->device->block_threads || trial_clip(trial);
}

bool trial_needs_dram_footprint(struct trial *trial, size_t bytes)
{
    size_t least = device_dram_footprint(trial->device);
    return bytes >= least ||
           trial_skip(trial, "caches would serve part of %s: DRAM needs %s",
                      units_format((double)bytes, "B").text, units_format((double)least, "B").text);
}

bool trial_expect(struct trial *trial, const char *what, uint64_t found, uint64_t expected)
{
    return found == expected ||
           trial_fail(trial, "verification failed: %s is %" PRIu64 ", not %" PRIu64, what, found,
                      expected);
}

struct buffer trial_memory(struct trial *trial, enum memory kind, size_t bytes)
{
    static const char *const kind_names[] = {"device", "pinned", "pageable"};
    struct buffer memory = arena_take(&trial->session->arena, kind, bytes);
    if (buffer_exists(memory))
        return memory;
    size_t free_bytes = arena_largest(&trial->session->arena, kind);
    const char *free_text = free_bytes < bytes
                                ? pool_printf(trial->session->pool, "%s is free to use",
                                              units_format((double)free_bytes, "B").text)
                                : "the system refused it";
    trial_skip(trial, "%s of %s memory is not available: %s", units_format((double)bytes, "B").text,
               kind_names[kind], free_text);
    return memory;
}

struct buffer trial_memory_piece(struct trial *trial, size_t *bytes, size_t spared_bytes)
{
    return arena_take_piece(&trial->session->arena, bytes, spared_bytes);
}

size_t trial_device_room(struct trial *trial)
{
    return arena_room(&trial->session->arena, MEMORY_DEVICE);
}

size_t trial_device_free(struct trial *trial)
{
    return arena_largest(&trial->session->arena, MEMORY_DEVICE);
}

bool trial_may_allocate(struct trial *trial, size_t bytes)
{
    size_t limit = trial->session->options->max_device_bytes;
    return !limit || trial->session->arena.regions[MEMORY_DEVICE].capacity + bytes <= limit ||
           trial_skip(trial, "--max-memory leaves no room for %s more",
                      units_format((double)bytes, "B").text);
}

void trial_defer(struct trial *trial, void (*release)(struct gpu *gpu, void *handle), void *handle)
{
    if (trial->cleanup_count == TRIAL_MAX_CLEANUPS)
        abort();
    trial->cleanups[trial->cleanup_count++] = (struct cleanup){release, handle};
}

void trial_note(struct trial *trial, const char *name, double value)
{
    json_object_set_new(trial->facts, name, number_to_json(value));
}

void trial_note_text(struct trial *trial, const char *name, const char *text)
{
    json_object_set_new(trial->facts, name, json_string(text));
}

void trial_set_limit(struct trial *trial, struct limit limit)
{
    trial->limit = limit;
}

void trial_set_limit_per_cycle(struct trial *trial, double bytes)
{
    trial->limit_per_cycle = bytes;
}

any_launcher *trial_launcher(struct trial *trial, const char *name)
{
    const struct backend *backend = trial->gpu->backend;
    if (trial->outcome != POINT_MEASURED)
        return NULL;
    any_launcher *launcher = backend_find_launcher(backend, name);
    if (!launcher)
        trial_skip(trial, "it needs the kernel '%s', which the %s back end lacks", name,
                   backend->name);
    return launcher;
}

/* Whether the point goes on after a wait, which may have failed or followed a skipped launch. */
static bool goes_on(struct trial *trial, bool waited)
{
    if (waited)
        return trial->outcome == POINT_MEASURED;
    if (!trial->gpu->was_refused)
        return end_point(trial, POINT_FAILED);
    /* A search passes over a shape that is clipped. */
    return end_point(trial, trial->is_tuning ? POINT_CLIPPED : POINT_SKIPPED);
}

bool trial_wait(struct trial *trial)
{
    return goes_on(trial, trial->gpu->backend->wait(trial->gpu, &trial->reason));
}

bool trial_copy(struct trial *trial, struct buffer to, struct buffer from, size_t bytes)
{
    trial->gpu->backend->copy(trial->gpu, to, from, bytes);
    return trial_wait(trial);
}

struct grid trial_grid(struct trial *trial, uint32_t blocks, uint32_t threads)
{
    if (blocks > MAX_TIMED_BLOCKS)
        abort();
    trial_needs_threads(trial, threads);
    return (struct grid){blocks, threads, trial->iterations, trial->device->warp_lanes};
}

bool trial_collect(struct trial *trial, struct grid grid, uint32_t checksum, struct sample *sample)
{
    struct gpu *gpu = trial->gpu;
    uint32_t found = 0;
    if (trial->outcome != POINT_MEASURED ||
        !goes_on(trial, gpu->backend->collect(gpu, grid, sample, &found, &trial->reason)))
        return false;
    if (sample->sms == 0)
        return trial_fail(trial, "verification failed: no block of the kernel reported");
    return trial_expect(trial, "the kernel's checksum", found, checksum);
}

/* The GPU waits for as long as the host took to queue as many calls last time, and a little more.
 * A call may be several launches, and hosts differ. One that loaded a kernel is no guide. */
static double head_start_seconds(const struct trial *trial, uint32_t calls)
{
    static const double events_seconds = 15e-6;
    static const double least_call_seconds = 5e-6;
    static const double most_call_seconds = 100e-6;
    double call_seconds = 1.25 * trial->queueing.seconds_per_call;
    return events_seconds + calls * fmin(fmax(call_seconds, least_call_seconds), most_call_seconds);
}

void trial_timer_start(struct trial *trial, uint32_t calls)
{
    trial->gpu->backend->start_timer(trial->gpu, calls ? head_start_seconds(trial, calls) : 0);
    trial->queueing.calls = calls;
    trial->queueing.start = clock_seconds();
}

bool trial_timer_stop(struct trial *trial, struct sample *sample)
{
    struct gpu *gpu = trial->gpu;
    struct queueing *queueing = &trial->queueing;
    if (queueing->calls)
        queueing->seconds_per_call = (clock_seconds() - queueing->start) / queueing->calls;
    return goes_on(trial, gpu->backend->stop_timer(gpu, &sample->seconds, &trial->reason));
}
