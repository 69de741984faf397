#include "bench/workloads/common/copies.h"

void copy_rows(struct trial *trial, struct rows to, struct rows from, size_t row_bytes,
               size_t count)
{
    if (trial_needs(trial, CAPABILITY_ROW_COPIES))
        trial->gpu->backend->rows->copy(trial->gpu, to, from, row_bytes, count);
}

void set_bytes(struct trial *trial, struct buffer to, uint8_t value, size_t bytes)
{
    if (trial_needs(trial, CAPABILITY_MEMSET))
        trial->gpu->backend->memsets->set_bytes(trial->gpu, to, value, bytes);
}

void set_rows(struct trial *trial, struct rows to, uint8_t value, size_t row_bytes, size_t count)
{
    const struct backend *backend = trial->gpu->backend;
    if (!trial_needs(trial, CAPABILITY_MEMSET))
        return;
    if (backend->memsets->set_rows)
        backend->memsets->set_rows(trial->gpu, to, value, row_bytes, count);
    else
        trial_skip(trial, "it needs a 2D memset, which the %s back end lacks", backend->name);
}

struct buffer whole_allocation(struct trial *trial, size_t bytes)
{
    if (!trial_may_allocate(trial, bytes))
        return (struct buffer){0};
    struct buffer memory = trial->gpu->backend->allocate(trial->gpu, MEMORY_DEVICE, bytes);
    if (buffer_exists(memory))
        trial_defer(trial, free_allocation, memory.handle);
    else
        trial_skip(trial, "the driver refused %zu bytes of device memory", bytes);
    return memory;
}

void free_allocation(struct gpu *gpu, void *handle)
{
    gpu->backend->free(gpu, MEMORY_DEVICE, (struct buffer){handle});
}

bool queue_create(struct trial *trial, void **queue)
{
    const struct queue_operations *queues = trial->gpu->backend->queues;
    struct failure refusal = {0};
    if (!trial_needs(trial, CAPABILITY_QUEUES))
        return false;
    if (!queues->create(trial->gpu, queue, &refusal))
        return trial_skip(trial, "%s", refusal.message);
    trial_defer(trial, queues->destroy, *queue);
    return true;
}

void queue_copy(struct gpu *gpu, void *queue, struct buffer to, struct buffer from, size_t bytes)
{
    if (queue)
        gpu->backend->queues->copy(gpu, queue, to, from, bytes);
    else
        gpu->backend->copy(gpu, to, from, bytes);
}

bool queue_wait(struct gpu *gpu, void *queue)
{
    return gpu->backend->queues->wait(gpu, queue);
}

void queue_finish(struct trial *trial, void *queue)
{
    if (queue && !queue_wait(trial->gpu, queue))
        trial_fail(trial, "a copy in a queue of its own failed");
}

bool pinned_acquire(struct trial *trial, struct pinned *pinned)
{
    struct failure refusal = {0};
    return trial_needs(trial, CAPABILITY_PINNING) &&
           (trial->gpu->backend->pinning->pin(trial->gpu, pinned, &refusal) ||
            trial_skip(trial, "%s", refusal.message));
}

void pinned_release(struct gpu *gpu, void *pinned)
{
    gpu->backend->pinning->unpin(gpu, pinned);
}

bool pinned_is_pinned(struct gpu *gpu, const struct pinned *pinned)
{
    return gpu->backend->pinning->is_pinned(gpu, pinned);
}
