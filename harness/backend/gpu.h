/* All that the harness asks of a GPU. harness/backend/cuda implements it, and so does the test
 * double. A process opens one GPU. Calls that return nothing report their errors at the next wait.
 */
#pragma once

#include "harness/device/device.h"
#include "kernels/clock.h"
#include "reports/base/failure.h"

struct gpu;

enum memory { MEMORY_DEVICE, MEMORY_PINNED, MEMORY_PAGEABLE, MEMORY_KINDS };

/* Fails with the real cause if there is no GPU to use. */
bool gpu_count(unsigned *count, struct failure *failure);
/* Fills in all but what needs a context: `free_bytes` and `code_architecture`. */
CUDA_API bool gpu_describe(unsigned index, struct device *device, struct failure *failure);

CUDA_API struct gpu *gpu_open(unsigned index, struct device *device, struct pool *pool,
                              struct failure *failure);
CUDA_API void gpu_close(struct gpu *gpu);

/* Device or pinned memory; kernels can address both. NULL when there is not that much. */
CUDA_API void *gpu_alloc(enum memory kind, size_t bytes);
CUDA_API void gpu_free(enum memory kind, void *memory);
/* Between any kinds of memory, queued in the default stream. */
CUDA_API void gpu_copy(void *to, const void *from, size_t bytes);

/* Waits for all queued work. */
CUDA_API bool gpu_wait(struct failure *failure);
/* Whether an error has left the GPU unusable for this process. */
CUDA_API bool gpu_is_lost(void);

/* Times what is queued between the two calls. The GPU first idles for `head_start_seconds`, so
 * that the host's launch cost stays outside. */
CUDA_API void gpu_timer_start(struct gpu *gpu, double head_start_seconds);
CUDA_API bool gpu_timer_stop(struct gpu *gpu, double *seconds, struct failure *failure);

CUDA_API bool gpu_watch(struct gpu *gpu, double seconds, struct watch *watch,
                        struct failure *failure);
