/* An open CUDA device, as the launchers here and the operations in harness/backend/cuda see it. */
#pragma once

#include "kernels/api.h"

#include <cuda_runtime_api.h>

/* The kernels are compiled for these, which hold on every CUDA device. */
enum { WARP_LANES = 32, BLOCK_THREADS = 1024 };

struct cuda_gpu {
    struct gpu gpu;
    int index;
    cudaEvent_t timer_start, timer_stop;
    struct watch *watch;             /* in mapped host memory */
    struct block_report *reports;    /* likewise, for MAX_TIMED_BLOCKS */
    size_t earlier_persisting_bytes; /* L2's set-aside, while a probe has changed it */
};

/* Makes `gpu` the calling thread's current device. Every operation and launcher starts with it. */
static inline struct cuda_gpu *cuda_use(struct gpu *gpu)
{
    struct cuda_gpu *cuda = (struct cuda_gpu *)gpu;
    int current = -1;
    cudaGetDevice(&current);
    if (current != cuda->index)
        cudaSetDevice(cuda->index);
    return cuda;
}

/* A handle is its allocation's address, in the one address space of the host and all devices. */
static inline void *cuda_address(struct buffer buffer)
{
    return buffer.handle ? (char *)buffer.handle + buffer.offset : buffer.host;
}
