#include "bench/workloads/transfer/round_trip.h"

bool round_trip_prepare(struct trial *trial, struct round_trip *trip, size_t bytes)
{
    struct marked_copy *copy = &trip->copy;
    copy->bytes = bytes;
    copy->from = trial_memory(trial, MEMORY_PINNED, bytes);
    copy->to = trial_memory(trial, MEMORY_PINNED, bytes);
    trial_set_limit(trial, device_link_limit(trial->device));
    if (!buffer_exists(copy->from) || !buffer_exists(copy->to) || !marked_copy_mark(trial, copy))
        return false;
    if (trial_value(trial, "direction") == D2H)
        trip->copy_in(trial);
    return trial_wait(trial);
}

bool round_trip_sample(struct trial *trial, const struct round_trip *trip, struct sample *sample)
{
    return time_on_host(trial,
                        trial_value(trial, "direction") == H2D ? trip->copy_in : trip->copy_out,
                        trip->copy.bytes, sample);
}

bool round_trip_verify(struct trial *trial, const struct round_trip *trip)
{
    if (trial_value(trial, "direction") == H2D)
        trip->copy_out(trial);
    return trial_wait(trial) && marked_copy_verify(trial, &trip->copy);
}
