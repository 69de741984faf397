#include "bench/workloads/atomic/typed_atomics.h"

#include "bench/workloads/global/stream.h"

enum { SPACE_SHARED, SPACE_GLOBAL };
/* Lines this far apart seldom share their home in L2. */
enum { LONE_WORD_SPACING_BYTES = 4352 };

bool typed_atomics_prepare(struct trial *trial, struct typed_atomics *atomics, uint32_t threads,
                           enum atomic_result result)
{
    const struct device *device = trial->device;
    struct atomic_work *work = &atomics->work;
    atomics->threads = threads;
    *work = (struct atomic_work){(enum atomic_op)trial_value(trial, "atomic"), result, .sets = 1,
                                 .mismatches = mismatches_new(trial)};
    if (!buffer_exists(work->mismatches) || trial_value(trial, "space") == SPACE_SHARED)
        return buffer_exists(work->mismatches);

    bool lone = threads == 1;
    uint32_t word_bytes = work->op == ATOMIC_ADD_DOUBLE ? 8 : 4;
    work->warp_bytes = lone ? LONE_WORD_SPACING_BYTES : device->warp_lanes * word_bytes;
    size_t warps = (threads + device->warp_lanes - 1) / device->warp_lanes;
    size_t set_bytes = device->sm_count * warps * work->warp_bytes;
    /* Many lines even out the slices of L2, and a sixth of it holds them all. But the first atomic
     * on a line that was just zeroed is slower, so a lone thread keeps to those of its untimed
     * round. */
    size_t sets = lone ? ATOMIC_ROUND_STEPS : device->l2_bytes / 6 / set_bytes;
    work->sets = sets ? (uint32_t)sets : 1;
    atomics->bytes = work->sets * set_bytes;
    work->words = trial_memory(trial, MEMORY_DEVICE, atomics->bytes);
    return buffer_exists(work->words);
}

static uint32_t sum_of_results(const struct atomic_work *work, struct grid grid)
{
    uint32_t sum = 0;
    for (uint32_t step = 0; step < grid_rounds(grid) * ATOMIC_ROUND_STEPS; step++)
        sum += atomic_bits(work->op, step / work->sets);
    return work->result == ATOMIC_RESULT_UNUSED ? 0 : sum * grid.blocks * grid.threads;
}

bool typed_atomics_sample(struct trial *trial, const struct typed_atomics *atomics,
                          struct sample *sample)
{
    const struct atomic_work *work = &atomics->work;
    struct grid grid = trial_grid(trial, trial->device->sm_count, atomics->threads);
    grid.iterations = (uint32_t)smaller(grid.iterations, ATOMIC_MAX_ITERATIONS);
    if (buffer_exists(work->words))
        LAUNCH(trial, fill, work->words, atomics->bytes, (struct data){0});
    LAUNCH(trial, typed_atomics, grid, work);
    sample->operations = grid_timed_thread_rounds(grid) * ATOMIC_ROUND_STEPS;
    return trial_collect(trial, grid, sum_of_results(work, grid), sample);
}

bool typed_atomics_verify(struct trial *trial, const struct typed_atomics *atomics)
{
    uint32_t count;
    return trial_copy(trial, buffer_of_host(&count), atomics->work.mismatches, sizeof count) &&
           trial_expect(trial, "the count of threads whose words ended wrong", count, 0);
}
