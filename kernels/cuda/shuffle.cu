#include "kernels/cuda/timed.cuh"
#include "kernels/shuffle.h"

/* Isolates the shuffle: a pointer chase through the lanes, in which each result names the lane
 * that the next shuffle reads. One shuffle of a warp is one operation. */
__global__ void __launch_bounds__(BLOCK_THREADS) shuffle_kernel(timed_grid grid)
{
    uint32_t lane = (threadIdx.x + 1) % WARP_LANES;
    const uint32_t next = lane;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < SHUFFLE_ROUND_HOPS; i++)
            lane = __shfl_sync(~0U, next, static_cast<int>(lane));
    };
    run_timed(grid, round, [&] { return threadIdx.x % WARP_LANES == 0 ? lane : 0; });
}

static void launch_shuffles(gpu *gpu, grid grid)
{
    shuffle_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid));
}
CUDA_LAUNCHER(shuffles, launch_shuffles);
