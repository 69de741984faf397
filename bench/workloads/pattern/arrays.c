#include "bench/workloads/pattern/arrays.h"

#include "harness/probe/selector.h"

enum { WINDOWS = 16, WINDOW_WORDS = 8192 };

static struct finding_value share_of(const struct analysis *analysis, const char *at,
                                     const char *id)
{
    struct finding_value point = analysis_point(analysis, at);
    const char *method = selector_value(at, "method", analysis->pool);
    if (point.reason) {
        /* If the method never ran, its own reason says more than that the point is missing. */
        struct finding_value last =
            analysis_point(analysis, pool_printf(analysis->pool, "method=%s", method));
        if (last.reason)
            return last;
        if (analysis_is_of_cpu(analysis))
            return finding_value_unknown("on a CPU, the presets leave out arrays this large");
        return point;
    }
    return finding_value_ratio(point, analysis_earlier(analysis, id));
}

struct finding_value share_of_read(const struct analysis *analysis, const char *at)
{
    return share_of(analysis, at, "dram.read_bandwidth");
}

struct finding_value share_of_copy(const struct analysis *analysis, const char *at)
{
    return share_of(analysis, at, "dram.copy_bandwidth");
}

struct finding_value share_of_triad(const struct analysis *analysis, const char *at)
{
    return share_of(analysis, at, "dram.triad_bandwidth");
}

uint64_t adjust_length(struct trial *trial, uint64_t length)
{
    return length == 128 * MIB ? doubled_until_dram(trial, length, length * sizeof(uint32_t), 2)
                               : length;
}

bool verify_words(struct trial *trial, struct buffer words, size_t count,
                  uint32_t (*expected)(struct trial *trial, size_t index))
{
    size_t length = count < WINDOW_WORDS ? count : WINDOW_WORDS;
    size_t windows = count == length ? 1 : WINDOWS;
    struct buffer pinned = trial_memory(trial, MEMORY_PINNED, length * sizeof(uint32_t));
    const uint32_t *window = pinned.host;
    bool right = window != NULL;
    for (size_t i = 0; right && i < windows; i++) {
        size_t start = (count - length) * i / (WINDOWS - 1);
        right = trial_copy(trial, pinned, buffer_at(words, start * sizeof *window),
                           length * sizeof *window);
        for (size_t j = 0; right && j < length; j++)
            right = trial_expect(trial, "an element of the result", window[j],
                                 expected(trial, start + j));
    }
    return right;
}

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

uint32_t sums_prefix(struct trial *trial, size_t count)
{
    struct data data = data_random(trial->seed);
    return data_sum(data, 0, round_down(count, 2)) + (count % 2 ? data_word(data, count - 1) : 0);
}
