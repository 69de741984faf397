#include "kernels/cuda/data.cuh"
#include "kernels/cuda/timed.cuh"
#include "kernels/ring_walk.h"

struct cuda_ring_walk {
    const uint4 *base;
    uint32_t chunks, start, block_spacing, step;
    const uint32_t *roles;
};

template <unsigned Access> __device__ __forceinline__ uint4 load(const uint4 *address)
{
    if constexpr (Access == RING_WALK_CA)
        return __ldca(address);
    else if constexpr (Access == RING_WALK_CG)
        return __ldcg(address);
    else if constexpr (Access == RING_WALK_CS)
        return __ldcs(address);
    else if constexpr (Access == RING_WALK_LU)
        return __ldlu(address);
    else if constexpr (Access == RING_WALK_CV)
        return __ldcv(address);
    else if constexpr (Access == RING_WALK_NC)
        return __ldg(address);
    else {
        uint4 value;
        asm volatile("ld.global.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                     : "l"(address));
        return value;
    }
}

/* Isolates whichever level holds the ring. Addresses change in every round, so no load is hoisted
 * or merged, and every component enters the checksum. A round moves 16 bytes for each vector and
 * thread, and its loads are all in flight before the first is used. */
template <unsigned Access, unsigned Vectors>
__global__ void __launch_bounds__(BLOCK_THREADS, 1)
    ring_walk_kernel(timed_grid grid, cuda_ring_walk ring_walk)
{
    uint32_t block = ring_walk.roles ? ring_walk.roles[this_sm()] : blockIdx.x;
    if (ring_walk.roles && block == RING_WALK_IDLE) {
        hold_idle_sm();
        return;
    }
    uint32_t warp = block * ring_walk.block_spacing + threadIdx.x / WARP_LANES;
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t chunk = (ring_walk.start + warp) % ring_walk.chunks;
    uint32_t step = ring_walk.step % ring_walk.chunks;
    const uint4 *base = ring_walk.base;
    uint32_t sum = 0;
    auto round = [&] {
        size_t first = size_t{chunk} * (Vectors * WARP_LANES) + lane;
        uint4 values[Vectors] = {};
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++)
            values[i] = load<Access>(base + first + i * WARP_LANES);
        chunk += step;
        chunk = min(chunk, chunk - ring_walk.chunks);
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++)
            sum += sum_of(values[i]);
    };
    run_timed(grid, round, [&] { return sum; });
}

using ring_walk_function = void(timed_grid, cuda_ring_walk);

static ring_walk_function *kernel_for(const ring_walk *ring_walk)
{
    ring_walk_function *kernel = nullptr;
    with_constant<RING_WALK_CA, RING_WALK_CG, RING_WALK_CS, RING_WALK_LU, RING_WALK_CV,
                  RING_WALK_NC, RING_WALK_NO_ALLOCATE>(ring_walk->access, [&](auto access) {
        with_constant<1, 2, 4, 8>(ring_walk->vectors, [&](auto vectors) {
            kernel = ring_walk_kernel<decltype(access)::value, vectors>;
        });
    });
    return kernel;
}

static void launch_ring_walk(gpu *gpu, grid grid, const ring_walk *ring_walk)
{
    cuda_ring_walk resolved = {pointer_to<uint4>(ring_walk->base),
                               ring_walk->chunks,
                               ring_walk->start,
                               ring_walk->block_spacing,
                               ring_walk->step,
                               pointer_to<uint32_t>(ring_walk->roles)};
    kernel_for(ring_walk)<<<grid.blocks, grid.threads>>>(timed(gpu, grid), resolved);
}
CUDA_LAUNCHER(ring_walk, launch_ring_walk);

static void query_blocks_per_sm(gpu * /*gpu*/, const ring_walk *ring_walk, uint32_t threads,
                                uint32_t *blocks)
{
    int resident = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel_for(ring_walk),
                                                  static_cast<int>(threads), 0);
    *blocks = resident;
}
CUDA_LAUNCHER(ring_walk_blocks_per_sm, query_blocks_per_sm);
