#include "bench/workloads/pattern/sums.h"

bool sums_prepare(struct trial *trial, struct sums *sums, size_t result_words)
{
    sums->method = trial_u32(trial, "method");
    sums->count = trial_u32(trial, "length");
    if (sums->method == SUMS_CUB && !trial_needs(trial, CAPABILITY_CUB))
        return false;
    if (!trial_needs_threads(trial, SUMS_THREADS))
        return false;
    LAUNCH(trial, sums_scratch_bytes, sums->count, &sums->scratch_bytes);
    size_t bytes = sums->count * sizeof(uint32_t);
    sums->from = trial_memory(trial, MEMORY_DEVICE, bytes);
    sums->to = trial_memory(trial, MEMORY_DEVICE, result_words * sizeof(uint32_t));
    sums->scratch = trial_memory(trial, MEMORY_DEVICE, sums->scratch_bytes);
    if (!buffer_exists(sums->from) || !buffer_exists(sums->to) || !buffer_exists(sums->scratch))
        return false;
    LAUNCH(trial, fill, sums->from, bytes, data_random(trial->seed));
    note_serving_level(trial, bytes + result_words * sizeof(uint32_t));
    return true;
}

uint32_t sums_prefix(const struct trial *trial, size_t count)
{
    struct data data = data_random(trial->seed);
    return data_sum(data, 0, round_down(count, 2)) + (count % 2 ? data_word(data, count - 1) : 0);
}
