#include "bench/workloads/sums.h"

bool sums_prepare(struct trial *trial, size_t result_words)
{
    struct sums *sums = trial->state;
    sums->method = trial_u32(trial, "method");
    sums->count = trial_u32(trial, "length");
    sums->scratch_bytes = sums_scratch_bytes(sums->count);
    size_t bytes = sums->count * sizeof(uint32_t);
    uint32_t *input = trial_memory(trial, MEMORY_DEVICE, bytes);
    sums->from = input;
    sums->to = trial_memory(trial, MEMORY_DEVICE, result_words * sizeof(uint32_t));
    sums->scratch = trial_memory(trial, MEMORY_DEVICE, sums->scratch_bytes);
    if (!input || !sums->to || !sums->scratch)
        return false;
    launch_fill(input, bytes, data_random(trial->seed));
    note_serving_level(trial, bytes + result_words * sizeof(uint32_t));
    return true;
}

uint32_t sums_prefix(const struct trial *trial, size_t count)
{
    struct data data = data_random(trial->seed);
    return data_sum(data, 0, round_down(count, 2)) + (count % 2 ? data_word(data, count - 1) : 0);
}
