/* 2D copies, memset calls and further queues. Each skips the point if the back end lacks it. */
#pragma once

#include "harness/measure/trial.h"

/* These work in the default queue. */
void copy_rows(struct trial *trial, struct rows to, struct rows from, size_t row_bytes,
               size_t count);
void set_bytes(struct trial *trial, struct buffer to, uint8_t value, size_t bytes);
void set_rows(struct trial *trial, struct rows to, uint8_t value, size_t row_bytes, size_t count);

/* A queue that is independent of the default one. It lasts until the point ends. */
bool queue_create(struct trial *trial, void **queue);

/* These two take no trial, so that other threads can call them. */

/* A NULL queue is the default one. */
void queue_copy(struct gpu *gpu, void *queue, struct buffer to, struct buffer from, size_t bytes);
/* Waits for a queue from queue_create, and returns whether all went well. */
bool queue_wait(struct gpu *gpu, void *queue);
