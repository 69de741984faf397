#include "kernels/local.h"
#include "kernels/timed.cuh"

__device__ __forceinline__ uint32_t local_address(const void *pointer)
{
    return static_cast<uint32_t>(__cvta_generic_to_local(pointer));
}

__device__ __forceinline__ uint32_t load(uint32_t address)
{
    uint32_t word;
    asm volatile("ld.local.u32 %0, [%1];" : "=r"(word) : "r"(address) : "memory");
    return word;
}

/* Isolates local latency: each word holds the next one's address, so a hop is one load. */
__global__ void __launch_bounds__(BLOCK_THREADS) local_chase_kernel(grid grid, uint32_t words)
{
    uint32_t array[LOCAL_MAX_BYTES / 4];
    uint32_t base = local_address(array);
#pragma unroll 1
    for (uint32_t i = 0; i < words; i++)
        array[i] = base + 4 * ((i + 1) % words);
    /* One lap first, since stores need not leave their lines in L1. */
    uint32_t address = base;
#pragma unroll 1
    for (uint32_t i = 0; i < words; i++)
        address = load(address);
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < LOCAL_ROUND_HOPS; i++)
            address = load(address);
    };
    run_timed(grid, round, [&] { return (address - base) / 4; });
}

/* Isolates local bandwidth. The index moves in every round, so no load is hoisted, and it is not
 * known to be aligned, so none is widened. A load counts 4 bytes for each thread. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    local_load_kernel(grid grid, uint32_t words, data data)
{
    uint32_t array[LOCAL_MAX_BYTES / 4];
#pragma unroll 1
    for (uint32_t i = 0; i < words; i++)
        array[i] = data_word(data, i);
    uint32_t base = local_address(array);
    uint32_t offset = 0;
    uint32_t sum = 0;
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < LOCAL_ROUND_LOADS; i++)
            sum += load(base + offset + 4 * i);
        offset += 4 * LOCAL_ROUND_LOADS;
        offset = min(offset, offset - 4 * words);
    };
    run_timed(grid, round, [&] { return sum; });
}

void launch_local_chase(grid grid, uint32_t words)
{
    local_chase_kernel<<<grid.blocks, grid.threads>>>(grid, words);
}

void launch_local_loads(grid grid, uint32_t words, data data)
{
    local_load_kernel<<<grid.blocks, grid.threads>>>(grid, words, data);
}

kernel_resources local_chase_resources(void)
{
    return resources_of(local_chase_kernel);
}

kernel_resources local_loads_resources(void)
{
    return resources_of(local_load_kernel);
}
