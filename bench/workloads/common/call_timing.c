#include "bench/workloads/common/call_timing.h"

#include "harness/device/clock.h"

static void count_calls(const struct trial *trial, size_t bytes, struct sample *sample)
{
    sample->operations = trial->iterations;
    sample->bytes = sample->operations * (double)bytes;
}

bool time_on_host(struct trial *trial, void (*queue)(struct trial *trial), size_t bytes,
                  struct sample *sample)
{
    count_calls(trial, bytes, sample);
    double start = clock_seconds();
    for (uint32_t i = 0; i < trial->iterations; i++) {
        queue(trial);
        if (!trial_wait(trial))
            return false;
    }
    sample->seconds = clock_seconds() - start;
    return true;
}

bool time_on_gpu(struct trial *trial, void (*queue)(struct trial *trial), size_t bytes,
                 struct sample *sample)
{
    count_calls(trial, bytes, sample);
    trial_timer_start(trial, trial->iterations);
    for (uint32_t i = 0; i < trial->iterations; i++)
        queue(trial);
    return trial_timer_stop(trial, sample);
}
