#include "bench/workloads/coalescing.h"

#include "bench/workloads/stream.h"

bool coalescing_prepare(struct trial *trial, struct access pattern)
{
    struct access *access = trial->state;
    uint64_t span_bytes = power_of_two_from(device_dram_footprint(trial->device));
    uint64_t runs = span_bytes / pattern.width / pattern.pitch;
    uint64_t count = round_down(runs << pattern.run_shift, ACCESS_THREADS * pattern.loads);
    if (count == 0 || count > UINT32_MAX)
        return trial_skip(trial, "the pattern does not fit one launch");

    size_t bytes = span_bytes + round_down((size_t)pattern.offset * pattern.width + 15, 16);
    *access = pattern;
    access->count = (uint32_t)count;
    access->key = trial->seed;
    access->data = data_ramp(trial->seed);
    access->mismatches = mismatches_new(trial);
    access->base = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!access->mismatches || !access->base)
        return false;
    launch_fill(access->base, bytes, access->data);
    note_serving_level(trial, span_bytes);
    return true;
}

bool coalescing_sample(struct trial *trial, struct sample *sample)
{
    const struct access *access = trial->state;
    trial_timer_start(trial, 1);
    launch_access(access);
    sample->bytes = (double)access->count * access->width;
    return trial_timer_stop(trial, sample);
}

bool coalescing_verify(struct trial *trial)
{
    const struct access *access = trial->state;
    uint64_t last = access_element(access, access->shuffled, access->count - 1);
    if (!mismatches_plant(trial, (char *)access->base + last * access->width))
        return false;
    launch_access(access);
    return mismatches_expect_one(trial, access->mismatches);
}
