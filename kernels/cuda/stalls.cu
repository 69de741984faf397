#include "kernels/cuda/timed.cuh"
#include "kernels/stalls.h"

/* Isolates single loads. The clock is read while each is under way, so the gap between two reads is
 * one whole hop and nothing else. The times wait in shared memory, since stores would go to L2. */
__global__ void timed_hops_kernel(timed_grid grid, char *base, chain chain, uint32_t start,
                                  uint32_t block_spacing, uint16_t *cycles)
{
    __shared__ uint32_t times[1 + STALL_MOST_ROUNDS][STALL_HOPS];
    uint32_t *row = times[0];
    auto link =
        reinterpret_cast<uint64_t>(base + chain_offset(&chain, start + blockIdx.x * block_spacing));
    auto round = [&] {
#pragma unroll
        for (unsigned i = 0; i < STALL_HOPS; i++) {
            asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(link)::"memory");
            row[i] = clock_after(0, 0);
        }
        row += STALL_HOPS;
    };
    run_timed(grid, round,
              [&] { return static_cast<uint32_t>(link - reinterpret_cast<uint64_t>(base)); });
    cycles += blockIdx.x * grid.iterations * (STALL_HOPS - 1);
#pragma unroll 1
    for (uint32_t timed = 1; timed <= grid.iterations; timed++)
        for (unsigned i = 0; i + 1 < STALL_HOPS; i++)
            *cycles++ = min(times[timed][i + 1] - times[timed][i], UINT16_MAX);
}

static void launch_timed_hops(gpu *gpu, grid grid, const chase *chase, buffer cycles)
{
    timed_hops_kernel<<<grid.blocks, 1>>>(timed(gpu, grid), pointer_to<char>(chase->base),
                                          chase->chain, chase->start, chase->block_spacing,
                                          pointer_to<uint16_t>(cycles));
}
CUDA_LAUNCHER(timed_hops, launch_timed_hops);

/* Isolates one bank of DRAM over time. Without the pauses, loads would fall into step with its
 * stalls, and miss some of them every time. */
__global__ void reloads_kernel(timed_grid grid, char *base, chain lines, uint2 *times)
{
#if __CUDA_ARCH__ >= 800
    const char *line = base + chain_offset(&lines, blockIdx.x);
    const uint32_t zero = threadIdx.y;
    uint32_t pass = 0;
    run_timed(grid, [&](uint32_t /*rounds*/) {
        uint32_t count = pass++ ? STALL_RELOADS : 1;
#pragma unroll 1
        for (uint32_t i = 0; i < count; i++) {
            asm volatile("discard.global.L2 [%0], 128;" ::"l"(line) : "memory");
            uint32_t start = clock_after(0, 0);
            uint32_t end = clock_after(load_past_l1(line + (start & zero)), zero);
            times[blockIdx.x * STALL_RELOADS + i] = {start, end};
            for (uint32_t pause = hash32(end) % 512; clock_after(0, 0) - end < pause;) {
            }
        }
        return 0;
    });
#endif
}

static void launch_reloads(gpu *gpu, grid grid, buffer base, const chain *lines, buffer times)
{
    reloads_kernel<<<grid.blocks, 1>>>(timed(gpu, grid), pointer_to<char>(base), *lines,
                                       pointer_to<uint2>(times));
}
CUDA_LAUNCHER(reloads, launch_reloads);
