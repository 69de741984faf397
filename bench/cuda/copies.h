/* Copy calls and streams. A NULL stream is the default one. */
#pragma once

#include "harness/measure/trial.h"

/* Rows of memory of any kind, `pitch` bytes apart. */
struct rows {
    char *first;
    size_t pitch;
};

CUDA_API void copy_rows(struct rows to, struct rows from, size_t row_bytes, size_t count);
CUDA_API void set_bytes(void *to, uint8_t value, size_t bytes);
CUDA_API void set_rows(struct rows to, uint8_t value, size_t row_bytes, size_t count);

/* Independent of the default stream. It lasts until the point ends. */
CUDA_API bool queue_create(struct trial *trial, void **stream);
CUDA_API void queue_copy(void *stream, void *to, const void *from, size_t bytes);
/* Whether all went well. For other threads, which trial_wait does not serve. */
CUDA_API bool queue_wait(void *stream);

/* A new thread starts on GPU 0, and must be told which one is being measured. */
CUDA_API int thread_gpu(void);
CUDA_API void thread_use_gpu(int index);
