/* 2D copies, memset calls, whole allocations, pinning and further queues. Each skips the point if
 * the back end lacks it. */
#pragma once

#include "harness/measure/trial.h"

/* These work in the default queue. */
void copy_rows(struct trial *trial, struct rows to, struct rows from, size_t row_bytes,
               size_t count);
void set_bytes(struct trial *trial, struct buffer to, uint8_t value, size_t bytes);
void set_rows(struct trial *trial, struct rows to, uint8_t value, size_t row_bytes, size_t count);

/* Device memory that is an allocation of its own, and not a part of the arena's. It lasts until the
 * point ends. A refusal skips the point. */
struct buffer whole_allocation(struct trial *trial, size_t bytes);
/* Frees device memory by its handle, and so fits trial_defer. */
void free_allocation(struct gpu *gpu, void *handle);

/* A queue that is independent of the default one. It lasts until the point ends. Only queue_wait
 * is sure to wait for it. A probe may keep two queues busy at once, the default one included. */
bool queue_create(struct trial *trial, void **queue);

/* These two take no trial, so that other threads can call them. */

/* A NULL queue is the default one. */
void queue_copy(struct gpu *gpu, void *queue, struct buffer to, struct buffer from, size_t bytes);
/* Waits for a queue from queue_create, and returns whether all went well. */
bool queue_wait(struct gpu *gpu, void *queue);

/* Waits as queue_wait does, and fails the point on an error. NULL is no queue. */
void queue_finish(struct trial *trial, void *queue);

/* In the order of enum pinning. */
#define PINNING_PARAMETER(...)                                                                  \
    {                                                                                           \
        "pinning", .help = "how the host memory is pinned",                                     \
                   .choices = CHOICES("allocated", "registered", "write_combined"), __VA_ARGS__ \
    }

/* A refusal skips the point. */
bool pinned_acquire(struct trial *trial, struct pinned *pinned);
/* Takes a struct pinned, and so fits trial_defer. */
void pinned_release(struct gpu *gpu, void *pinned);
/* Whether the driver knows the last byte of acquired memory as pinned. */
bool pinned_is_pinned(struct gpu *gpu, const struct pinned *pinned);
