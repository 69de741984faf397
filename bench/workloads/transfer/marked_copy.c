#include "bench/workloads/transfer/marked_copy.h"

#include "kernels/data.h"

bool marked_copy_prepare(struct trial *trial, struct marked_copy *copy, enum direction direction,
                         enum memory host, size_t bytes)
{
    copy->bytes = bytes;
    copy->from = trial_memory(trial, direction == H2D ? host : MEMORY_DEVICE, bytes);
    copy->to = trial_memory(trial, direction == D2H ? host : MEMORY_DEVICE, bytes);
    if (!buffer_exists(copy->from) || !buffer_exists(copy->to))
        return false;
    if (direction == D2D)
        LAUNCH(trial, fill, copy->from, round_down(bytes, MARK_BYTES), data_random(trial->seed));
    else
        trial_set_limit(trial, device_link_limit(trial->device));
    return marked_copy_mark(trial, copy);
}

bool marked_copy_mark(struct trial *trial, struct marked_copy *copy)
{
    size_t words = copy->bytes / MARK_BYTES;
    copy->mark_count = words < MAX_MARKS ? words : MAX_MARKS;
    size_t pitch = words / copy->mark_count * MARK_BYTES;
    size_t first = copy->bytes - MARK_BYTES - (copy->mark_count - 1) * pitch;
    copy->marks_from = (struct rows){buffer_at(copy->from, first), pitch};
    copy->marks_to = (struct rows){buffer_at(copy->to, first), pitch};
    return marked_copy_write_marks(trial, copy);
}

bool marked_copy_write_marks(struct trial *trial, const struct marked_copy *copy)
{
    uint32_t marks[MAX_MARKS];
    uint32_t spoiled[MAX_MARKS];
    for (uint32_t i = 0; i < MAX_MARKS; i++) {
        marks[i] = hash32(trial->seed + i);
        spoiled[i] = ~marks[i];
    }
    copy_rows(trial, copy->marks_from, (struct rows){buffer_of_host(marks), MARK_BYTES}, MARK_BYTES,
              copy->mark_count);
    copy_rows(trial, copy->marks_to, (struct rows){buffer_of_host(spoiled), MARK_BYTES}, MARK_BYTES,
              copy->mark_count);
    return trial_wait(trial);
}

bool marked_copy_verify(struct trial *trial, const struct marked_copy *copy)
{
    uint32_t marks[MAX_MARKS] = {0};
    copy_rows(trial, (struct rows){buffer_of_host(marks), MARK_BYTES}, copy->marks_to, MARK_BYTES,
              copy->mark_count);
    bool arrived = trial_wait(trial);
    for (uint32_t i = 0; arrived && i < copy->mark_count; i++)
        arrived = trial_expect(trial, "a copied word", marks[i], hash32(trial->seed + i));
    return arrived;
}

void marked_copy_queue(struct trial *trial, void *queue, const struct marked_copy *copy)
{
    queue_copy(trial->gpu, queue, copy->to, copy->from, copy->bytes);
}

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
