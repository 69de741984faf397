/* What the plain C headers of all kernels share. They hold for every back end. */
#pragma once

#ifdef __OPENCL_VERSION__
/* OpenCL kernels include these headers too, for the constants and the closed forms. */
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;
struct gpu;
struct buffer {
    int only_on_the_host;
};
#else
#include "kernels/buffer.h"
#include "kernels/launcher.h"

#include <stdint.h>
#endif

/* Marks a closed form: a formula that a kernel computes, and that the host checks it against. */
#ifdef __CUDACC__
#define HOST_AND_DEVICE static inline __host__ __device__
#else
#define HOST_AND_DEVICE static inline
#endif

/* Bounds for arrays. A GPU's own values are in struct device. */
enum { MAX_WARP_LANES = 64, MAX_TIMED_BLOCKS = 4096, MAX_SMS = 1024 };

/* The launch of a self-timed kernel. It runs one round untimed, then `iterations` timed rounds. */
struct grid {
    uint32_t blocks, threads, iterations;
    uint32_t warp_lanes;
};

/* What one block of a self-timed kernel reports, on a GPU that has a cycle counter. */
struct block_report {
    uint64_t start_cycle, end_cycle, start_ns, end_ns;
    uint32_t sm;
    uint32_t checksum; /* the sum over the block's threads */
};

/* All the rounds that a thread runs, and so adds to its checksum. */
static inline uint32_t grid_rounds(struct grid grid)
{
    return grid.iterations + 1;
}

static inline uint32_t grid_warps(struct grid grid)
{
    return grid.blocks * (grid.threads / grid.warp_lanes);
}

#ifndef __OPENCL_VERSION__
/* The timed rounds, summed over all threads, or over all warps. */
static inline double grid_timed_thread_rounds(struct grid grid)
{
    return (double)grid.blocks * grid.threads * grid.iterations;
}

static inline double grid_timed_warp_rounds(struct grid grid)
{
    return grid_timed_thread_rounds(grid) / grid.warp_lanes;
}
#endif

/* What the compiler gave each thread of a kernel. */
struct kernel_resources {
    uint32_t registers, local_bytes;
};
