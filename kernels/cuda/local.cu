#include "kernels/cuda/timed.cuh"
#include "kernels/local.h"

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

/* Isolates local latency. Each word holds the next one's index, so a hop is `i = array[i]`, or its
 * address, so that a hop is the load alone. */
template <unsigned Link>
__global__ void __launch_bounds__(BLOCK_THREADS) local_chase_kernel(timed_grid grid, uint32_t words)
{
    uint32_t array[LOCAL_MAX_BYTES / 4];
    uint32_t base = local_address(array);
    auto link_to = [&](uint32_t index) { return Link == LOCAL_INDEX ? index : base + 4 * index; };
    auto hop = [&](uint32_t link) { return load(Link == LOCAL_INDEX ? base + 4 * link : link); };
#pragma unroll 1
    for (uint32_t i = 0; i < words; i++)
        array[i] = link_to((i + 1) % words);
    /* One lap first, since stores need not leave their lines in L1. */
    uint32_t link = link_to(0);
#pragma unroll 1
    for (uint32_t i = 0; i < words; i++)
        link = hop(link);
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < LOCAL_ROUND_HOPS; i++)
            link = hop(link);
    };
    run_timed(grid, round, [&] { return Link == LOCAL_INDEX ? link : (link - base) / 4; });
}

/* Isolates local bandwidth. The index moves in every round, so no load is hoisted, and it is not
 * known to be aligned, so none is widened. A load counts 4 bytes for each thread. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    local_load_kernel(timed_grid grid, uint32_t words, data data)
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

static auto chase_kernel_for(local_link link)
{
    return link == LOCAL_INDEX ? local_chase_kernel<LOCAL_INDEX>
                               : local_chase_kernel<LOCAL_ADDRESS>;
}

static void launch_local_chase(gpu *gpu, grid grid, local_link link, uint32_t words)
{
    chase_kernel_for(link)<<<grid.blocks, grid.threads>>>(timed(gpu, grid), words);
}
CUDA_LAUNCHER(local_chase, launch_local_chase);

static void launch_local_loads(gpu *gpu, grid grid, uint32_t words, data data)
{
    local_load_kernel<<<grid.blocks, grid.threads>>>(timed(gpu, grid), words, data);
}
CUDA_LAUNCHER(local_loads, launch_local_loads);

static void query_chase_resources(gpu * /*gpu*/, local_link link, kernel_resources *resources)
{
    *resources = resources_of(chase_kernel_for(link));
}
CUDA_LAUNCHER(local_chase_resources, query_chase_resources);

static void query_loads_resources(gpu * /*gpu*/, kernel_resources *resources)
{
    *resources = resources_of(local_load_kernel);
}
CUDA_LAUNCHER(local_loads_resources, query_loads_resources);
