#include "kernels/cuda/bulk.cuh"
#include "kernels/cuda/data.cuh"
#include "kernels/cuda/timed.cuh"
#include "kernels/tensor.h"

#include <cudaTypedefs.h>

struct cuda_tensor_copies {
    struct data data;
    struct tiling tiling;
    uint32_t first_tile, lead_in_rounds;
    uint32_t *queue;
};

#if __CUDA_ARCH__ >= 900
/* Blackwell's smaller chips take a slow path for a destination that may be in another block. Before
 * CUDA 12.8, there is no way to say that it is not. */
#if CUDART_VERSION >= 12080
#define OWN_SHARED "shared::cta"
#else
#define OWN_SHARED "shared::cluster"
#endif

extern __shared__ __align__(TENSOR_EXTRA_SHARED_BYTES)
uint4 stages[];

__device__ __forceinline__ uint4 *stage_of(tiling tiling, uint32_t warp)
{
    return stages + warp * (tile_stage_bytes(tiling) / sizeof(uint4));
}

/* Divides with one multiplication. A plain division by a variable takes about as long as a small
 * tile does from L2. */
struct divisor {
    uint32_t value;
    uint32_t reciprocal = ~0U / value;

    /* The quotient is `x` and the remainder `y`. */
    __device__ __forceinline__ uint2 divide(uint32_t number) const
    {
        uint32_t quotient = __umulhi(number, reciprocal);
        uint32_t rest = number - quotient * value;
        return rest < value ? uint2{quotient, rest} : uint2{quotient + 1, rest - value};
    }
};

/* A warp's way through the tiles. It always holds the next one, so that drawing a number and
 * dividing it happen while the copy before is in flight. */
struct tile_walk {
    const cuda_tensor_copies &copies;
    uint32_t *counter;
    uint32_t warps, end;
    divisor tile_count = {copies.tiling.tile_count}, tiles_across = {copies.tiling.tiles_across};
    uint32_t number = 0, x = 0, y = 0, corner = 0; /* of the next tile; `x` counts words */

    __device__ __forceinline__ tile_walk(const cuda_tensor_copies &copies, uint32_t warp)
        : copies(copies), warps(gridDim.x * (blockDim.x / WARP_LANES)),
          end(copies.lead_in_rounds * warps)
    {
        __shared__ uint32_t block_counter;
        if (threadIdx.x == 0)
            block_counter = 0;
        counter = copies.queue ? copies.queue : &block_counter;
        go_to(warp * gridDim.x + blockIdx.x);
    }

    __device__ __forceinline__ void go_to(uint32_t next_number)
    {
        const tiling &tiling = copies.tiling;
        number = next_number;
        uint2 place = tiles_across.divide(tile_count.divide(copies.first_tile + number).y);
        x = place.y * (tiling.row_bytes / 4);
        y = place.x * tiling.rows;
        corner = y * (tiling.tiles_across * tiling.row_bytes / sizeof(uint4)) + x / 4;
    }

    __device__ __forceinline__ void advance()
    {
        /* The count never gets near this bound. With none, the compiler adds slow code that merges
         * the atomics of a warp. */
        uint32_t drawn = threadIdx.x % WARP_LANES ? 0 : atomicInc(counter, ~1U);
        drawn = __shfl_sync(~0U, drawn, 0);
        go_to(warps + (copies.queue ? drawn : drawn * gridDim.x + blockIdx.x));
    }

    __device__ __forceinline__ void allow(uint32_t rounds)
    {
        end += rounds * warps;
    }

    __device__ __forceinline__ bool has_next() const
    {
        return number < end;
    }
};
#endif

/* Isolates the copy engine's loads. Each stage has a warp of its own, since one thread that served
 * all stages would be the bound for small tiles. A stage is refilled as soon as its tile has
 * landed. Each tile counts its bytes once. */
template <unsigned CheckAll>
__global__ void __launch_bounds__(BLOCK_THREADS)
    tensor_load_kernel(timed_grid grid, const __grid_constant__ CUtensorMap map,
                       const __grid_constant__ cuda_tensor_copies copies)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint64_t barriers[TENSOR_MAX_STAGES];
    const tiling &tiling = copies.tiling;
    uint32_t warp = uniform_warp();
    const uint4 *stage = stage_of(tiling, warp);
    copy_barrier landed = {shared_address(barriers + warp)};
    landed.set_up(1);
    tile_walk walk(copies, warp);

    uint32_t vectors = tile_bytes(tiling) / sizeof(uint4);
    const uint4 *sampled = stage + tile_vector_in_stage(tiling, sampled_vector(vectors));
    uint32_t sampled_in_matrix = tile_vector_in_matrix(tiling, sampled_vector(vectors));
    uint32_t corner = 0; /* of the tile in flight */
    uint32_t right = 0;
    auto load_next = [&] {
        if (is_elected()) {
            landed.expect(tile_bytes(tiling));
            asm volatile("cp.async.bulk.tensor.2d." OWN_SHARED
                         ".global.mbarrier::complete_tx::bytes "
                         "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(stage)),
                         "l"(&map), "r"(walk.x), "r"(walk.y), "r"(landed.address)
                         : "memory");
        }
        corner = walk.corner;
        walk.advance();
    };
    auto check_and_refill = [&] {
        uint32_t landed_corner = corner;
        uint4 found = {};
        if constexpr (CheckAll) {
#pragma unroll 1
            for (uint32_t i = threadIdx.x % WARP_LANES; i < vectors; i += WARP_LANES)
                right += sum_of(stage[tile_vector_in_stage(tiling, i)]) ==
                         data_vector_sum(copies.data, corner + tile_vector_in_matrix(tiling, i));
        } else {
            found = *sampled;
        }
        __syncwarp();
        bool goes_on = walk.has_next();
        if (goes_on)
            load_next();
        if constexpr (!CheckAll)
            right +=
                sum_of(found) == data_vector_sum(copies.data, landed_corner + sampled_in_matrix);
        return goes_on;
    };
    run_timed(grid, [&](uint32_t rounds) {
        walk.allow(rounds);
        if (walk.has_next()) {
            load_next();
            landed.after_each_phase(check_and_refill);
        }
        return right;
    });
#endif
}

/* Isolates the copy engine's stores. A stage is stored again as soon as the engine has read it, and
 * the clock stops when all the writes are done. Each tile counts its bytes once. */
__global__ void __launch_bounds__(BLOCK_THREADS)
    tensor_store_kernel(timed_grid grid, const __grid_constant__ CUtensorMap map,
                        const __grid_constant__ cuda_tensor_copies copies)
{
#if __CUDA_ARCH__ >= 900
    const tiling &tiling = copies.tiling;
    uint32_t warp = uniform_warp();
    uint4 *stage = stage_of(tiling, warp);
    for (uint32_t i = threadIdx.x % WARP_LANES; i < tile_bytes(tiling) / sizeof(uint4);
         i += WARP_LANES)
        stage[tile_vector_in_stage(tiling, i)] = data_vector(copies.data, i);
    fence_for_bulk_copies();
    tile_walk walk(copies, warp);

    uint32_t stored = 0;
    run_timed(grid, [&](uint32_t rounds) {
        walk.allow(rounds);
#pragma unroll 1
        while (walk.has_next()) {
            if (is_elected()) {
                asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group "
                             "[%0, {%1, %2}], [%3];\n"
                             "cp.async.bulk.commit_group;" ::"l"(&map),
                             "r"(walk.x), "r"(walk.y), "r"(shared_address(stage))
                             : "memory");
                stored++;
            }
            walk.advance();
            asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        }
        asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
        return stored;
    });
#endif
}

/* One warp reads each tile with plain loads. */
__global__ void stored_tiles_kernel(const uint4 *matrix, tiling tiling, uint32_t tiles, data data,
                                    uint32_t *mismatches)
{
    uint32_t tile = blockIdx.x * (blockDim.x / WARP_LANES) + threadIdx.x / WARP_LANES;
    if (tile >= tiles)
        return;
    const uint4 *corner = matrix + tile_corner(tiling, tile);
#pragma unroll 1
    for (uint32_t i = threadIdx.x % WARP_LANES; i < tile_bytes(tiling) / sizeof(uint4);
         i += WARP_LANES)
        if (sum_of(__ldcg(corner + tile_vector_in_matrix(tiling, i))) != data_vector_sum(data, i))
            atomicAdd(mismatches, 1);
}

/* Looked up at run time, so that the executable starts where there is no driver. */
static PFN_cuTensorMapEncodeTiled_v12000 find_encoder()
{
    const char *name = "cuTensorMapEncodeTiled";
    void *function = nullptr;
#if CUDART_VERSION >= 13000
    cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
#else
    cudaGetDriverEntryPoint(name, &function, cudaEnableDefault);
#endif
    return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
}

/* Describes the matrix in 4-byte elements. L2 fetches whole lines for it, which speeds up narrow
 * tiles. Returns why it could not, or null. */
static const char *describe_matrix(const tensor_copies *copies, CUtensorMap *map)
{
    static const auto encode = find_encoder();
    if (!encode)
        return "the driver has no cuTensorMapEncodeTiled";
    const tiling &tiling = copies->tiling;
    cuuint64_t pitch_bytes = cuuint64_t{tiling.tiles_across} * tiling.row_bytes;
    cuuint64_t tiles_down = blocks_for(tiling.tile_count, tiling.tiles_across);
    cuuint64_t sides[] = {pitch_bytes / 4, tiles_down * tiling.rows};
    cuuint32_t box[] = {tiling.row_bytes / 4, tiling.rows};
    cuuint32_t steps[] = {1, 1};
    CUtensorMapSwizzle swizzle = !tiling.swizzled         ? CU_TENSOR_MAP_SWIZZLE_NONE
                                 : tiling.row_bytes == 32 ? CU_TENSOR_MAP_SWIZZLE_32B
                                 : tiling.row_bytes == 64 ? CU_TENSOR_MAP_SWIZZLE_64B
                                                          : CU_TENSOR_MAP_SWIZZLE_128B;
    CUresult result =
        encode(map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, cuda_address(copies->matrix), sides,
               &pitch_bytes, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return result == CUDA_SUCCESS ? nullptr : "cuTensorMapEncodeTiled refuses this tile";
}

template <class Kernel>
static const char *launch_copies(Kernel kernel, timed_grid grid, const tensor_copies *copies)
{
    CUtensorMap map;
    if (const char *refusal = describe_matrix(copies, &map))
        return refusal;
    auto *queue = pointer_to<uint32_t>(copies->queue);
    if (queue)
        cudaMemsetAsync(queue, 0, sizeof *queue);
    size_t bytes = size_t{grid.threads / WARP_LANES} * tile_stage_bytes(copies->tiling);
    kernel<<<grid.blocks, grid.threads, shared_bytes_alone_on_sm(kernel, bytes)>>>(
        grid, map,
        {copies->data, copies->tiling, copies->first_tile, copies->lead_in_rounds, queue});
    return nullptr;
}

static void launch_tensor_loads(gpu *gpu, grid grid, const tensor_copies *copies, bool check_all,
                                const char **refusal)
{
    *refusal = launch_copies(check_all ? tensor_load_kernel<1> : tensor_load_kernel<0>,
                             timed(gpu, grid), copies);
}
CUDA_LAUNCHER(tensor_loads, launch_tensor_loads);

static void launch_tensor_stores(gpu *gpu, grid grid, const tensor_copies *copies,
                                 const char **refusal)
{
    *refusal = launch_copies(tensor_store_kernel, timed(gpu, grid), copies);
}
CUDA_LAUNCHER(tensor_stores, launch_tensor_stores);

static void launch_stored_tiles_check(gpu * /*gpu*/, const tensor_copies *copies, uint32_t tiles,
                                      buffer mismatches)
{
    constexpr uint32_t warps = 8;
    stored_tiles_kernel<<<blocks_for(tiles, warps), warps * WARP_LANES>>>(
        pointer_to<const uint4>(copies->matrix), copies->tiling, tiles, copies->data,
        pointer_to<uint32_t>(mismatches));
}
CUDA_LAUNCHER(stored_tiles_check, launch_stored_tiles_check);
