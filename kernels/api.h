/* What the plain C headers of all kernel families share.
 * Launchers queue work in the default stream and return at once; errors surface at the next wait.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A build without CUDA keeps the probes, so that `list` works, and never calls into CUDA. */
#if defined(__cplusplus)
#define CUDA_API extern "C"
#elif defined(MEMSTRATA_WITHOUT_CUDA)
#define CUDA_API __attribute__((weak))
#else
#define CUDA_API
#endif

/* Closed forms that a kernel computes and the host checks it against. */
#ifdef __CUDACC__
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

enum { WARP_LANES = 32, BLOCK_THREADS = 1024, MAX_TIMED_BLOCKS = 4096, MAX_SMS = 1024 };

/* What one block of a self-timed kernel writes to mapped host memory. */
struct block_report {
    uint64_t start_cycle, end_cycle, start_ns, end_ns;
    uint32_t sm;
    uint32_t checksum; /* the sum over the block's threads */
};

/* The launch of a self-timed kernel. It runs one round untimed, then `iterations` timed rounds. */
struct grid {
    struct block_report *reports;
    uint32_t blocks, threads, iterations;
};

static inline uint32_t grid_rounds(struct grid grid)
{
    return grid.iterations + 1;
}

static inline double grid_timed_thread_rounds(struct grid grid)
{
    return (double)grid.blocks * grid.threads * grid.iterations;
}

static inline double grid_timed_warp_rounds(struct grid grid)
{
    return grid_timed_thread_rounds(grid) / WARP_LANES;
}

struct kernel_resources {
    uint32_t registers, local_bytes;
};
