#include "bench/workloads/marked_copy.h"

#include "kernels/data.h"

bool marked_copy_prepare(struct trial *trial, struct marked_copy *copying, enum direction direction,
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
    return marked_copy_mark(trial, copying);
}

bool marked_copy_mark(struct trial *trial, struct marked_copy *copying)
{
    size_t words = copying->bytes / MARK_BYTES;
    copying->mark_count = words < MAX_MARKS ? words : MAX_MARKS;
    size_t pitch = words / copying->mark_count * MARK_BYTES;
    size_t first = copying->bytes - MARK_BYTES - (copying->mark_count - 1) * pitch;
    copying->marks_from = (struct rows){copying->from + first, pitch};
    copying->marks_to = (struct rows){copying->to + first, pitch};
    return marked_copy_write_marks(trial, copying);
}

bool marked_copy_write_marks(struct trial *trial, const struct marked_copy *copying)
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

bool marked_copy_verify(struct trial *trial, const struct marked_copy *copying)
{
    uint32_t marks[MAX_MARKS] = {0};
    copy_rows((struct rows){(char *)marks, MARK_BYTES}, copying->marks_to, MARK_BYTES,
              copying->mark_count);
    bool arrived = trial_wait(trial);
    for (uint32_t i = 0; arrived && i < copying->mark_count; i++)
        arrived = trial_expect(trial, "a copied word", marks[i], hash32(trial->seed + i));
    return arrived;
}

void marked_copy_queue(struct trial *trial)
{
    const struct marked_copy *copying = trial->state;
    queue_copy(NULL, copying->to, copying->from, copying->bytes);
}

bool marked_copy_verify_state(struct trial *trial)
{
    return marked_copy_verify(trial, trial->state);
}
