#include "kernels/constant.h"
#include "kernels/cuda/timed.cuh"

__constant__ __align__(256) unsigned char constant_symbol[SYMBOL_BYTES];
__device__ __align__(256) unsigned char device_symbol[SYMBOL_BYTES];

template <class Value> __device__ __forceinline__ Value load(uint32_t offset)
{
    return *reinterpret_cast<const Value *>(constant_symbol + offset);
}

/* Isolates constant latency: each word is the next one's byte offset, so a hop is one load. The
 * start depends on the thread, which keeps the chase off the uniform datapath. */
__global__ void constant_chase_kernel(grid grid, const __grid_constant__ constant_chase chase)
{
    uint32_t offset = chase.starts[threadIdx.x];
#pragma unroll 1
    for (uint32_t i = 0; i < chase.warm_hops; i++)
        offset = load<uint32_t>(offset);
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < CONSTANT_ROUND_HOPS; i++)
            offset = load<uint32_t>(offset);
    };
    run_timed(grid, round, [&] { return offset; });
}

/* Isolates indexed loads that a warp shares. The index moves in every round, and seems to depend
 * on the thread. A load counts 8 bytes for each lane that receives them. */
__global__ void __launch_bounds__(BLOCK_THREADS) constant_load_kernel(grid grid, uint32_t bytes)
{
    uint32_t index = threadIdx.y;
    uint32_t sum = 0;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < CONSTANT_ROUND_LOADS; i++) {
            auto value = load<uint64_t>((index + i) * sizeof(uint64_t));
            sum += static_cast<uint32_t>(value) + static_cast<uint32_t>(value >> 32);
        }
        index += CONSTANT_ROUND_LOADS;
        index = min(index, index - bytes / 8);
    };
    run_timed(grid, round, [&] { return sum; });
}

void copy_to_symbol(symbol symbol, const void *from, size_t bytes)
{
    cudaMemcpyToSymbolAsync(symbol == SYMBOL_CONSTANT ? constant_symbol : device_symbol, from,
                            bytes, 0, cudaMemcpyHostToDevice);
}

void copy_from_symbol(symbol symbol, void *to, size_t bytes)
{
    cudaMemcpyFromSymbolAsync(to, symbol == SYMBOL_CONSTANT ? constant_symbol : device_symbol,
                              bytes, 0, cudaMemcpyDeviceToHost);
}

void launch_constant_chase(grid grid, const constant_chase *chase)
{
    constant_chase_kernel<<<grid.blocks, grid.threads>>>(grid, *chase);
}

void launch_constant_loads(grid grid, uint32_t bytes)
{
    constant_load_kernel<<<grid.blocks, grid.threads>>>(grid, bytes);
}
