#include "kernels/cuda/timed.cuh"
#include "kernels/flops.h"

/* Isolates the arithmetic units: independent chains hide their latency, and with one constant
 * operand no register bank is the bound. The factor is loaded, so nothing folds. */
template <class Value>
__global__ void __launch_bounds__(BLOCK_THREADS)
    flops_kernel(timed_grid grid, const float *operands)
{
    constexpr unsigned CHAINS = 8;
    const Value one = operands[threadIdx.x % WARP_LANES];
    Value x[CHAINS];
#pragma unroll
    for (unsigned i = 0; i < CHAINS; i++)
        x[i] = operands[i] - one;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < FLOPS_ROUND_OPERATIONS; i++)
            x[i % CHAINS] = fma(x[i % CHAINS], one, Value{1});
    };
    run_timed(grid, round, [&] {
        uint32_t sum = 0;
#pragma unroll
        for (Value chain : x)
            sum += static_cast<uint32_t>(chain);
        return sum;
    });
}

static void launch_flops(gpu *gpu, grid grid, flops_type type, buffer operands)
{
    auto kernel = type == FLOPS_FP64 ? flops_kernel<double> : flops_kernel<float>;
    kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid), pointer_to<float>(operands));
}
CUDA_LAUNCHER(flops, launch_flops);
