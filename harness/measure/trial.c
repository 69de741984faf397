#include "harness/measure/trial.h"

#include "harness/measure/block_reports.h"
#include "reports/base/units.h"
#include "reports/result/write.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool trial_has_finding(const struct trial *trial, const char *id)
{
    return finding_is_sound(result_finding(&trial->session->result, id));
}

bool trial_finding(struct trial *trial, const char *id, double *value)
{
    bool known = trial_has_finding(trial, id);
    *value = known ? result_finding(&trial->session->result, id)->estimate.value : NAN;
    return known || trial_skip(trial, "it needs %s, which was not determined", id);
}

static bool end_point(struct trial *trial, enum point_outcome outcome)
{
    if (trial->outcome == POINT_MEASURED)
        trial->outcome = outcome;
    return false;
}

bool trial_clip(struct trial *trial)
{
    failure_set(&trial->reason, "it lies beyond this GPU's limits");
    return end_point(trial, trial_is_set(trial, trial->job->probe->parameters[0].name)
                                ? POINT_SKIPPED
                                : POINT_CLIPPED);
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

bool trial_needs_architecture(struct trial *trial, unsigned architecture)
{
    const struct device *device = trial->device;
    if (device->architecture < architecture)
        return trial_skip(trial, "it needs sm_%u, and this GPU is sm_%u", architecture,
                          device->architecture);
    return device->code_architecture >= architecture ||
           trial_skip(trial, "it needs sm_%u, and the kernels were built for sm_%u", architecture,
                      device->code_architecture);
}

bool trial_expect(struct trial *trial, const char *what, uint64_t found, uint64_t expected)
{
    return found == expected ||
           trial_fail(trial, "verification failed: %s is %" PRIu64 ", not %" PRIu64, what, found,
                      expected);
}

void *trial_memory(struct trial *trial, enum memory kind, size_t bytes)
{
    static const char *const kind_names[] = {"device", "pinned", "pageable"};
    void *memory = arena_take(&trial->session->arena, kind, bytes);
    if (memory)
        return memory;
    size_t free_bytes = arena_largest(&trial->session->arena, kind);
    const char *free_text = free_bytes < bytes
                                ? pool_printf(trial->session->pool, "%s is free to use",
                                              units_format((double)free_bytes, "B").text)
                                : "the system refused it";
    trial_skip(trial, "%s of %s memory is not available: %s", units_format((double)bytes, "B").text,
               kind_names[kind], free_text);
    return NULL;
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

void trial_defer(struct trial *trial, void (*release)(void *handle), void *handle)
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

bool trial_wait(struct trial *trial)
{
    return gpu_wait(&trial->reason) || end_point(trial, POINT_FAILED);
}

bool trial_copy(struct trial *trial, void *to, const void *from, size_t bytes)
{
    gpu_copy(to, from, bytes);
    return trial_wait(trial);
}

struct grid trial_grid(struct trial *trial, uint32_t blocks, uint32_t threads)
{
    if (blocks > MAX_TIMED_BLOCKS)
        abort();
    memset(trial->session->reports, 0, blocks * sizeof(struct block_report));
    return (struct grid){trial->session->reports, blocks, threads, trial->iterations};
}

bool trial_collect(struct trial *trial, struct grid grid, uint32_t checksum, struct sample *sample)
{
    if (!trial_wait(trial))
        return false;
    uint32_t found = block_reports_sum(grid.reports, grid.blocks, sample);
    if (sample->sms == 0)
        return trial_fail(trial, "verification failed: no block of the kernel reported");
    return trial_expect(trial, "the kernel's checksum", found, checksum);
}

void trial_timer_start(struct trial *trial, uint32_t calls)
{
    gpu_timer_start(trial->session->gpu, calls ? 15e-6 + 5e-6 * calls : 0);
}

bool trial_timer_stop(struct trial *trial, struct sample *sample)
{
    return gpu_timer_stop(trial->session->gpu, &sample->seconds, &trial->reason) ||
           end_point(trial, POINT_FAILED);
}
