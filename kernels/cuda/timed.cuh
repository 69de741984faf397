/* The clock reads, the checksum and the report that every self-timed kernel shares. */
#pragma once

#include "kernels/cuda/device.cuh"

#include <cstring>

/* A self-timed kernel's first parameter. */
struct timed_grid {
    block_report *reports;
    uint32_t blocks, threads, iterations;
};

/* Zeroes the reports, so that a block which writes none can be told from one that does. */
inline timed_grid timed(gpu *gpu, grid grid)
{
    block_report *reports = reinterpret_cast<cuda_gpu *>(gpu)->reports;
    memset(reports, 0, grid.blocks * sizeof *reports);
    return {reports, grid.blocks, grid.threads, grid.iterations};
}

/* In global memory, because any use of shared memory would take capacity from L1. */
static __device__ uint32_t block_checksums[MAX_TIMED_BLOCKS];

/* Runs `rounds(1)` to fill the instruction cache, then times `rounds(grid.iterations)` over the
 * whole block. `rounds` returns its thread's checksum. The closing barrier takes that as an
 * operand, since a clock read alone would not wait for the last load. */
template <class Rounds>
__device__ __forceinline__ void run_timed(const timed_grid &grid, Rounds rounds)
{
    block_report report = {};
    uint32_t checksum = 0;
#pragma unroll 1
    for (uint32_t pass = 0; pass < 2; pass++) {
        __syncthreads();
        report.start_ns = now_ns();
        report.start_cycle = clock64();
        checksum = rounds(pass ? grid.iterations : 1);
        __syncthreads_or(static_cast<int>(checksum & 1));
    }
    report.end_cycle = clock64();
    report.end_ns = now_ns();

    uint32_t lanes = blockDim.x < WARP_LANES ? (1U << blockDim.x) - 1 : ~0U;
    for (uint32_t distance = 1; distance < min(blockDim.x, WARP_LANES); distance *= 2)
        checksum += __shfl_xor_sync(lanes, checksum, static_cast<int>(distance));
    if (threadIdx.x % WARP_LANES == 0)
        atomicAdd(&block_checksums[blockIdx.x], checksum);
    __syncthreads();
    if (threadIdx.x == 0) {
        report.checksum = atomicExch(&block_checksums[blockIdx.x], 0);
        report.sm = this_sm();
        grid.reports[blockIdx.x] = report;
    }
}

/* Times a kernel whose rounds are all alike: `round()` works and `checksum()` sums up. */
template <class Round, class Checksum>
__device__ __forceinline__ void run_timed(const timed_grid &grid, Round round, Checksum checksum)
{
    run_timed(grid, [&](uint32_t rounds) {
#pragma unroll 1
        for (uint32_t i = 0; i < rounds; i++)
            round();
        return checksum();
    });
}
