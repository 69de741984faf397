#include "bench/workloads/round_trip.h"

bool round_trip_prepare(struct trial *trial, size_t bytes)
{
    struct round_trip *trip = trial->state;
    struct marked_copy *copying = &trip->copying;
    copying->bytes = bytes;
    copying->from = trial_memory(trial, MEMORY_PINNED, bytes);
    copying->to = trial_memory(trial, MEMORY_PINNED, bytes);
    trial_set_limit(trial, device_link_limit(trial->device));
    if (!copying->from || !copying->to || !marked_copy_mark(trial, copying))
        return false;
    if (trial_value(trial, "direction") == D2H)
        trip->copy_in(trial);
    return trial_wait(trial);
}

bool round_trip_sample(struct trial *trial, struct sample *sample)
{
    const struct round_trip *trip = trial->state;
    return time_on_host(trial,
                        trial_value(trial, "direction") == H2D ? trip->copy_in : trip->copy_out,
                        trip->copying.bytes, sample);
}

bool round_trip_verify(struct trial *trial)
{
    const struct round_trip *trip = trial->state;
    if (trial_value(trial, "direction") == H2D)
        trip->copy_out(trial);
    return trial_wait(trial) && marked_copy_verify(trial, &trip->copying);
}
