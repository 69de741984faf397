#include "bench/workloads/global/coalescing.h"

#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/stream.h"

/* A GPU starts only a billion or two blocks in a second. A block that moved less than this would
 * measure that rate, not the memory. */
enum { BLOCK_BYTES = 16384, FETCH_BYTES = 64 };

static uint32_t rounds_for(const struct access_pattern *pattern)
{
    size_t spacing_bytes = (size_t)pattern->width * pattern->pitch;
    size_t round_bytes = ACCESS_THREADS * pattern->loads * smaller(spacing_bytes, FETCH_BYTES);
    return (uint32_t)((BLOCK_BYTES + round_bytes - 1) / round_bytes);
}

bool coalescing_prepare(struct trial *trial, struct coalescing *coalescing,
                        struct access_pattern pattern)
{
    if (!trial_needs_threads(trial, ACCESS_THREADS))
        return false;
    uint64_t pitch_bytes = (uint64_t)pattern.width * pattern.pitch;
    uint64_t least_bytes = device_dram_footprint(trial->device);
    uint32_t slices = slice_count(trial, least_bytes);
    uint64_t span_bytes = on_cpu(trial) ? round_down(least_bytes / slices + MIB - 1, MIB)
                                        : power_of_two_from(least_bytes);
    uint64_t runs = span_bytes / pitch_bytes;
    uint64_t laps = pattern.shuffled ? 1 : pitch_bytes / ACCESS_LINE_BYTES;
    pattern.lap_shift = 31;
    if (laps > 1) {
        runs = power_of_two_from(runs);
        span_bytes = runs * pitch_bytes;
        pattern.lap_shift = (uint32_t)__builtin_ctzll(runs);
        pattern.line_elements = ACCESS_LINE_BYTES / pattern.width;
        runs *= laps;
    }
    pattern.rounds = pattern.shuffled ? 1 : rounds_for(&pattern);
    uint64_t count =
        round_down(runs << pattern.run_shift, ACCESS_THREADS * pattern.loads * pattern.rounds);
    if (count == 0 || count > INT32_MAX + 1ULL)
        return trial_skip(trial, "the pattern does not fit one launch");

    size_t bytes =
        slices * span_bytes + round_down((size_t)pattern.offset * pattern.width + 15, 16);
    pattern.count = (uint32_t)count;
    pattern.key = trial->seed;
    *coalescing =
        (struct coalescing){.access.pattern = pattern, .slices = slices, .slice_bytes = span_bytes};
    struct access *access = &coalescing->access;
    access->data = data_ramp(trial->seed);
    access->mismatches = mismatches_new(trial);
    access->base = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!buffer_exists(access->mismatches) || !buffer_exists(access->base))
        return false;
    LAUNCH(trial, fill, access->base, bytes, access->data);
    note_serving_level(trial, slices * span_bytes);
    return true;
}

bool coalescing_sample(struct trial *trial, const struct coalescing *coalescing,
                       struct sample *sample)
{
    struct access slice = coalescing->access;
    size_t skipped_bytes = trial->slices_taken++ % coalescing->slices * coalescing->slice_bytes;
    slice.base = buffer_at(slice.base, skipped_bytes);
    slice.data = data_from(slice.data, skipped_bytes / sizeof(uint32_t));
    trial_timer_start(trial, 1);
    LAUNCH(trial, access, &slice);
    sample->bytes = (double)slice.pattern.count * slice.pattern.width;
    return trial_timer_stop(trial, sample);
}

bool coalescing_verify(struct trial *trial, const struct coalescing *coalescing)
{
    const struct access *access = &coalescing->access;
    const struct access_pattern *pattern = &access->pattern;
    uint64_t last = access_element(pattern, pattern->shuffled, pattern->count - 1);
    if (!mismatches_plant(trial, buffer_at(access->base, last * pattern->width)))
        return false;
    LAUNCH(trial, access, access);
    return mismatches_expect_one(trial, access->mismatches);
}
