#include "kernels/cuda/timed.cuh"
#include "kernels/instruction.h"

#include <utility>

constexpr unsigned CHAINS = 6;

__device__ __forceinline__ void run_segment(float (&x)[CHAINS], float step)
{
#pragma unroll
    for (unsigned i = 0; i < CODE_SEGMENT_ADDS; i++)
        asm volatile("fma.rn.f32 %0, %1, %1, %0;" : "+f"(x[i % CHAINS]) : "f"(step));
}

/* A fold expression writes every segment out. A loop this long would be unrolled only in part. */
template <unsigned... Index>
__device__ __forceinline__ void run_segments(float (&x)[CHAINS], float step, uint32_t count,
                                             std::integer_sequence<unsigned, Index...> /*all*/)
{
    (void)((run_segment(x, step), count == Index + 1) || ...);
}

/* Isolates instruction fetch: independent chains let one warp issue as fast as code arrives. The
 * operand is unknown at compile time, so no instruction folds into another. */
__global__ void code_loop_kernel(timed_grid grid, uint32_t segments, uint32_t one)
{
    float step = static_cast<float>(one + threadIdx.y);
    float x[CHAINS] = {};
    auto round = [&] {
        run_segments(x, step, segments, std::make_integer_sequence<unsigned, CODE_MAX_SEGMENTS>{});
    };
    run_timed(grid, round, [&] {
        uint32_t sum = 0;
#pragma unroll
        for (float chain : x)
            sum += static_cast<uint32_t>(chain);
        return sum;
    });
}

static void launch_code_loop(gpu *gpu, grid grid, uint32_t segments, uint32_t one)
{
    code_loop_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid), segments, one);
}
CUDA_LAUNCHER(code_loop, launch_code_loop);
