#include "bench/transfer/copying.h"

#include "kernels/data.h"

bool copying_prepare(struct trial *trial, struct copying *copying, enum direction direction,
                     enum memory host, size_t bytes)
{
    copying->bytes = bytes;
    copying->from = trial_memory(trial, direction == H2D ? host : MEMORY_DEVICE, bytes);
    copying->to = trial_memory(trial, direction == D2H ? host : MEMORY_DEVICE, bytes);
    if (!copying->from || !copying->to)
        return false;
    if (direction == D2D)
        launch_fill(copying->from, round_down(bytes, MARK_BYTES), data_random(trial->seed));
    else
        trial_set_limit(trial, device_link_limit(trial->device));
    return copying_mark(trial, copying);
}

bool copying_mark(struct trial *trial, struct copying *copying)
{
    size_t words = copying->bytes / MARK_BYTES;
    copying->mark_count = words < MAX_MARKS ? words : MAX_MARKS;
    size_t pitch = words / copying->mark_count * MARK_BYTES;
    size_t first = copying->bytes - MARK_BYTES - (copying->mark_count - 1) * pitch;
    copying->marks_from = (struct rows){copying->from + first, pitch};
    copying->marks_to = (struct rows){copying->to + first, pitch};
    return copying_write_marks(trial, copying);
}

bool copying_write_marks(struct trial *trial, const struct copying *copying)
{
    uint32_t marks[MAX_MARKS];
    uint32_t spoiled[MAX_MARKS];
    for (uint32_t i = 0; i < MAX_MARKS; i++) {
        marks[i] = hash32(trial->seed + i);
        spoiled[i] = ~marks[i];
    }
    copy_rows(copying->marks_from, (struct rows){(char *)marks, MARK_BYTES}, MARK_BYTES,
              copying->mark_count);
    copy_rows(copying->marks_to, (struct rows){(char *)spoiled, MARK_BYTES}, MARK_BYTES,
              copying->mark_count);
    return trial_wait(trial);
}

bool copying_verify(struct trial *trial, const struct copying *copying)
{
    uint32_t marks[MAX_MARKS] = {0};
    copy_rows((struct rows){(char *)marks, MARK_BYTES}, copying->marks_to, MARK_BYTES,
              copying->mark_count);
    bool arrived = trial_wait(trial);
    for (uint32_t i = 0; arrived && i < copying->mark_count; i++)
        arrived = trial_expect(trial, "a copied word", marks[i], hash32(trial->seed + i));
    return arrived;
}

void copying_queue(struct trial *trial)
{
    const struct copying *copying = trial->state;
    queue_copy(NULL, copying->to, copying->from, copying->bytes);
}

bool copying_verify_state(struct trial *trial)
{
    return copying_verify(trial, trial->state);
}
