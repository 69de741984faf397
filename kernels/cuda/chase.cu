#include "kernels/chase.h"
#include "kernels/cuda/data.cuh"
#include "kernels/cuda/timed.cuh"

struct cuda_chase {
    char *base;
    struct chain chain;
    chase_path path;
    uint64_t texture;
    int sm;
    uint32_t start, block_spacing;
    alignas(8) chase_warming warming;
    const void *other;
    uint32_t other_bytes;
};

struct cuda_chase_load {
    const void *buffer;
    struct data data;
    uint32_t *mismatches;
    uint32_t warps, parts, first_part;
    chase_traffic *traffic;
};

/* A link is what a node holds: a whole pointer, so that a hop is one load and no arithmetic. */
template <unsigned Path>
__device__ __forceinline__ uint64_t link_to(const cuda_chase &chase, uint64_t offset)
{
    return Path == CHASE_TEXTURE ? offset / 4 : reinterpret_cast<uint64_t>(chase.base) + offset;
}

template <unsigned Path>
__device__ __forceinline__ uint64_t hop(const cuda_chase &chase, uint64_t link)
{
    if constexpr (Path == CHASE_TEXTURE)
        return tex1Dfetch<uint32_t>(chase.texture, static_cast<int>(link));
    else if constexpr (Path == CHASE_CACHED)
        asm volatile("ld.global.ca.u64 %0, [%0];" : "+l"(link));
    else if constexpr (Path == CHASE_PAST_L1)
        asm volatile("ld.global.cg.u64 %0, [%0];" : "+l"(link));
    else
        asm volatile("atom.global.max.u64 %0, [%0], 1;" : "+l"(link));
    return link;
}

__global__ void build_kernel(cuda_chase chase)
{
    uint32_t position = blockIdx.x * blockDim.x + threadIdx.x;
    if (position >= chase.chain.nodes)
        return;
    uint64_t next = chain_offset(&chase.chain, position + 1);
    *reinterpret_cast<uint64_t *>(chase.base + chain_offset(&chase.chain, position)) =
        chase.path == CHASE_TEXTURE ? link_to<CHASE_TEXTURE>(chase, next)
                                    : link_to<CHASE_CACHED>(chase, next);
}

__device__ __forceinline__ void store_node(const cuda_chase &chase, uint32_t position)
{
    auto *node = reinterpret_cast<uint64_t *>(chase.base + chain_offset(&chase.chain, position));
    uint64_t link = link_to<CHASE_PAST_L1>(chase, chain_offset(&chase.chain, position + 1));
    for (uint32_t i = 0; i < chase.warming.store_bytes / sizeof link; i++)
        __stcg(node + i, link);
    __threadfence();
}

/* Teams of warps take turns, and work out their next addresses while the first turn's loads are
 * under way. The barrier takes each loaded value, which keeps the loads, and keeps the teams in
 * order. */
template <unsigned Path>
__device__ __forceinline__ void warm(const cuda_chase &chase, uint32_t start)
{
    const chase_warming &warming = chase.warming;
    const uint32_t team_threads = (warming.lanes + WARP_LANES - 1) / WARP_LANES * WARP_LANES;
    const uint32_t teams = warming.count ? blockDim.x / team_threads : 0;
    const uint32_t team = teams ? threadIdx.x / team_threads : 0;
    const uint32_t lane = threadIdx.x - team * team_threads;
    auto takes_part = [&](uint32_t index) { return lane < warming.lanes && index < warming.count; };
    auto offset_of = [&](uint32_t index) -> uint64_t {
        return takes_part(index)
                   ? chain_offset(&chase.chain, start + warming.first + index) - warming.back_bytes
                   : 0;
    };
    uint64_t next_offset = offset_of(team * warming.lanes + lane);
    for (uint32_t done = 0; done < warming.count;) {
        uint32_t index = done + team * warming.lanes + lane;
        uint64_t offset = next_offset;
#pragma unroll 1
        for (uint32_t turn = 0; turn < teams && done < warming.count;
             turn++, done += warming.lanes) {
            uint64_t link = 0;
            if (takes_part(index) && team == turn && warming.store_bytes)
                store_node(chase, start + warming.first + index);
            else if (takes_part(index) && team == turn)
                link = hop<Path>(chase, link_to<Path>(chase, offset));
            if (turn == 0)
                next_offset = offset_of(index + teams * warming.lanes);
            __syncthreads_or(link == 1);
        }
    }
    for (uint32_t done = 0; done < chase.other_bytes / 4; done += blockDim.x)
        __syncthreads_or(__ldca(static_cast<const uint32_t *>(chase.other) + done + threadIdx.x) ==
                         1);
}

template <unsigned Path>
__device__ __forceinline__ void time_hops(const timed_grid &grid, const cuda_chase &chase,
                                          uint32_t start)
{
    uint64_t link = link_to<Path>(chase, chain_offset(&chase.chain, start));
    run_timed(grid, [&](uint32_t rounds) -> uint32_t {
        if (threadIdx.x != 0)
            return 0;
#pragma unroll 1
        for (uint32_t round = 0; round < rounds; round++) {
#pragma unroll
            for (unsigned i = 0; i < CHASE_ROUND_HOPS; i++)
                link = hop<Path>(chase, link);
        }
        return Path == CHASE_TEXTURE ? 4 * link : link - link_to<Path>(chase, 0);
    });
}

/* Isolates the latency of one load: each address is the previous load's value. */
template <unsigned Path>
__global__ void __launch_bounds__(BLOCK_THREADS) chase_kernel(timed_grid grid, cuda_chase chase)
{
    if (chase.sm != CHASE_EVERY_SM && this_sm() != static_cast<uint32_t>(chase.sm)) {
        hold_idle_sm();
        return;
    }
    uint32_t start = chase.start + blockIdx.x * chase.block_spacing;
    warm<Path>(chase, start);
    time_hops<Path>(grid, chase, start);
}

/* Reads until block 0 is done, or for 50 ms if that block never runs. A warp has the same place in
 * every part, so warps that drift apart never meet each other's lines. */
template <unsigned Vectors>
__device__ __forceinline__ void make_traffic(const cuda_chase_load &load)
{
    uint32_t warp = (blockIdx.x - 1) * load.warps + threadIdx.x / WARP_LANES;
    uint32_t own = warp * Vectors * WARP_LANES + threadIdx.x % WARP_LANES;
    uint32_t part_vectors = (gridDim.x - 1) * load.warps * Vectors * WARP_LANES;
    uint32_t part = load.first_part;
    uint64_t start = now_ns();
    uint32_t rounds = 0;
    uint32_t difference = 0;
#pragma unroll 1
    for (uint32_t done = 0; !done && now_ns() - start < 50000000; rounds++) {
        /* The flag is read seldom, since every warp asks for the same line. */
        if (rounds % 8 == 7)
            done = __ldcv(&load.traffic->done);
        uint32_t first = part * part_vectors + own;
        uint4 values[Vectors];
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++)
            values[i] = __ldcg(static_cast<const uint4 *>(load.buffer) + first + i * WARP_LANES);
#pragma unroll
        for (unsigned i = 0; i < Vectors; i++)
            difference += sum_of(values[i]) - data_vector_sum(load.data, first + i * WARP_LANES);
        part = part + 1 < load.parts ? part + 1 : 0;
    }
    if (threadIdx.x % WARP_LANES == 0) {
        atomicAdd(&load.traffic->bytes, 1ULL * rounds * Vectors * WARP_LANES * sizeof(uint4));
        atomicMax(&load.traffic->ns, now_ns() - start);
        atomicMax(&load.traffic->most_rounds, rounds);
    }
    if (difference)
        atomicAdd(load.mismatches, 1);
}

/* Isolates queueing in L2 and DRAM: the chasing thread has its SM to itself. */
template <unsigned Vectors>
__global__ void __launch_bounds__(BLOCK_THREADS, 1)
    loaded_chase_kernel(timed_grid grid, cuda_chase chase, cuda_chase_load load)
{
    if (blockIdx.x == 0) {
        time_hops<CHASE_PAST_L1>(grid, chase, chase.start);
        if (threadIdx.x == 0)
            atomicExch(&load.traffic->done, 1);
    } else if (threadIdx.x / WARP_LANES < load.warps) {
        make_traffic<Vectors>(load);
    }
}

static cuda_chase resolve(const chase *chase)
{
    return {pointer_to<char>(chase->base),
            chase->chain,
            chase->path,
            chase->texture,
            chase->sm,
            chase->start,
            chase->block_spacing,
            chase->warming,
            cuda_address(chase->other),
            chase->other_bytes};
}

static cuda_chase_load resolve(const chase_load *load)
{
    return {cuda_address(load->buffer),
            load->data,
            pointer_to<uint32_t>(load->mismatches),
            load->warps,
            load->parts,
            load->first_part,
            pointer_to<chase_traffic>(load->traffic)};
}

static void launch_chain_build(gpu * /*gpu*/, const chase *chase)
{
    build_kernel<<<blocks_for(chase->chain.nodes, 256), 256>>>(resolve(chase));
}
CUDA_LAUNCHER(chain_build, launch_chain_build);

static void launch_chase(gpu *gpu, grid grid, const chase *chase)
{
    with_constant<CHASE_CACHED, CHASE_PAST_L1, CHASE_ATOMIC, CHASE_TEXTURE>(
        chase->path, [&](auto path) {
            cudaFuncSetAttribute(chase_kernel<path>, cudaFuncAttributePreferredSharedMemoryCarveout,
                                 chase->carveout_percent);
            chase_kernel<path><<<grid.blocks, grid.threads>>>(timed(gpu, grid), resolve(chase));
        });
}
CUDA_LAUNCHER(chase, launch_chase);

static void launch_loaded_chase(gpu *gpu, grid grid, const chase *chase, const chase_load *load)
{
    with_constant<1, 2, 4, 8>(load->vectors, [&](auto vectors) {
        loaded_chase_kernel<vectors>
            <<<grid.blocks, grid.threads>>>(timed(gpu, grid), resolve(chase), resolve(load));
    });
}
CUDA_LAUNCHER(loaded_chase, launch_loaded_chase);
