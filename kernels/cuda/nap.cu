#include "kernels/cuda/timed.cuh"
#include "kernels/nap.h"

/* Isolates the power that the card draws only because a kernel is running. */
__global__ void nap_kernel(timed_grid grid)
{
    uint32_t naps = 0;
    auto round = [&] {
#if __CUDA_ARCH__ >= 700
        asm volatile("nanosleep.u32 10000;");
#endif
        asm volatile("add.u32 %0, %0, 1;" : "+r"(naps));
    };
    run_timed(grid, round, [&] { return naps; });
}

static void launch_nap(gpu *gpu, grid grid)
{
    nap_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid));
}
CUDA_LAUNCHER(nap, launch_nap);
