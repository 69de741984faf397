/* Both methods work on tiles. A reduction sums each tile, then the sums. A scan does the same,
 * scans the sums, and then scans each tile from its sum. Bytes count as if each word moved only
 * once. */
#include "kernels/cuda/data.cuh"
#include "kernels/cuda/sums_cub.cuh"

#include <algorithm>

constexpr unsigned THREADS = SUMS_THREADS;
constexpr unsigned WARPS = THREADS / WARP_LANES;
constexpr unsigned VECTORS = SUMS_VECTORS;

/* The textbook's scan: one word for each thread, and n log n additions in shared memory. */
__device__ __forceinline__ uint32_t simple_inclusive_scan(uint32_t word)
{
    __shared__ uint32_t words[THREADS];
    for (unsigned distance = 1; distance < THREADS; distance *= 2) {
        words[threadIdx.x] = word;
        __syncthreads();
        word += threadIdx.x >= distance ? words[threadIdx.x - distance] : 0;
        __syncthreads();
    }
    return word;
}

__global__ void simple_reduce_kernel(uint32_t *totals, const uint32_t *from, uint32_t count)
{
    __shared__ uint32_t words[THREADS];
    uint32_t index = blockIdx.x * THREADS + threadIdx.x;
    words[threadIdx.x] = index < count ? from[index] : 0;
    for (unsigned half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            words[threadIdx.x] += words[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        totals[blockIdx.x] = words[0];
}

__global__ void simple_scan_kernel(uint32_t *to, const uint32_t *from, uint32_t count,
                                   const uint32_t *offsets, bool inclusive)
{
    uint32_t index = blockIdx.x * THREADS + threadIdx.x;
    uint32_t word = index < count ? from[index] : 0;
    uint32_t sum = simple_inclusive_scan(word) + (offsets ? offsets[blockIdx.x] : 0);
    if (index < count)
        to[index] = inclusive ? sum : sum - word;
}

/* Where this thread's vector `i` starts. Each warp has a contiguous part of the tile. */
__device__ __forceinline__ uint32_t first_word(unsigned i)
{
    uint32_t warp = blockIdx.x * WARPS + threadIdx.x / WARP_LANES;
    return 4 * ((warp * VECTORS + i) * WARP_LANES + threadIdx.x % WARP_LANES);
}

__device__ __forceinline__ uint4 load_vector(const uint32_t *from, uint32_t first, uint32_t count)
{
    if (first + 4 <= count)
        return *reinterpret_cast<const uint4 *>(from + first);
    auto word = [&](uint32_t i) { return first + i < count ? from[first + i] : 0; };
    return make_uint4(word(0), word(1), word(2), 0);
}

__device__ __forceinline__ void store_vector(uint32_t *to, uint32_t first, uint32_t count,
                                             uint4 vector)
{
    const uint32_t words[] = {vector.x, vector.y, vector.z};
    if (first + 4 <= count)
        *reinterpret_cast<uint4 *>(to + first) = vector;
    else
#pragma unroll
        for (unsigned i = 0; i < 3; i++)
            if (first + i < count)
                to[first + i] = words[i];
}

__device__ __forceinline__ uint32_t warp_inclusive_scan(uint32_t word)
{
    for (unsigned distance = 1; distance < WARP_LANES; distance *= 2) {
        uint32_t below = __shfl_up_sync(~0U, word, distance);
        word += threadIdx.x % WARP_LANES >= distance ? below : 0;
    }
    return word;
}

/* The sum of the totals of the block's first `warps` warps. Each total is in its last lane. */
__device__ __forceinline__ uint32_t sum_of_warps(uint32_t total, unsigned warps)
{
    __shared__ uint32_t totals[WARPS];
    if (threadIdx.x % WARP_LANES == WARP_LANES - 1)
        totals[threadIdx.x / WARP_LANES] = total;
    __syncthreads();
    uint32_t sum = 0;
#pragma unroll
    for (unsigned warp = 0; warp < WARPS; warp++)
        sum += warp < warps ? totals[warp] : 0;
    return sum;
}

/* Work-efficient: 16 words for each thread are summed in registers before threads combine. */
__global__ void efficient_reduce_kernel(uint32_t *totals, const uint32_t *from, uint32_t count)
{
    uint32_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++)
        sum += sum_of(load_vector(from, first_word(i), count));
    sum = sum_of_warps(warp_inclusive_scan(sum), WARPS);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = sum;
}

__global__ void efficient_scan_kernel(uint32_t *to, const uint32_t *from, uint32_t count,
                                      const uint32_t *offsets, bool inclusive)
{
    uint4 vectors[VECTORS];
    uint32_t before[VECTORS];
    uint32_t total = 0;
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++)
        vectors[i] = load_vector(from, first_word(i), count);
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) {
        uint32_t through = total + warp_inclusive_scan(sum_of(vectors[i]));
        before[i] = through - sum_of(vectors[i]);
        total = __shfl_sync(~0U, through, WARP_LANES - 1);
    }
    uint32_t offset =
        sum_of_warps(total, threadIdx.x / WARP_LANES) + (offsets ? offsets[blockIdx.x] : 0);
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) {
        uint4 v = vectors[i];
        uint32_t start = offset + before[i];
        uint4 sums = {start + v.x, start + v.x + v.y, start + v.x + v.y + v.z, start + sum_of(v)};
        store_vector(to, first_word(i), count,
                     inclusive ? sums : make_uint4(start, sums.x, sums.y, sums.z));
    }
}

/* The next, shorter problem: the sums of the tiles, at the start of the scratch. */
static cuda_sums sum_tiles(const cuda_sums &level)
{
    uint32_t tiles = blocks_for(level.count, sums_tile_words(level.method));
    auto *totals = tiles == 1 ? level.to : static_cast<uint32_t *>(level.scratch);
    auto kernel = level.method == SUMS_SIMPLE ? simple_reduce_kernel : efficient_reduce_kernel;
    kernel<<<tiles, THREADS>>>(totals, level.from, level.count);
    return {level.method,
            level.to,
            totals,
            tiles,
            static_cast<uint4 *>(level.scratch) + blocks_for(tiles, 4),
            0};
}

static cuda_sums resolve(const sums *sums)
{
    return {sums->method, pointer_to<uint32_t>(sums->to), pointer_to<uint32_t>(sums->from),
            sums->count,  cuda_address(sums->scratch),    sums->scratch_bytes};
}

static void query_scratch_bytes(gpu * /*gpu*/, uint32_t count, size_t *bytes)
{
    cuda_sums query = {SUMS_CUB, nullptr, nullptr, count, nullptr, 0};
    size_t own_bytes = 2 * sizeof(uint32_t) * blocks_for(count, THREADS) + 256;
    *bytes =
        std::max({own_bytes, cub_reduce(query), cub_scan(query, true), cub_scan(query, false)});
}
CUDA_LAUNCHER(sums_scratch_bytes, query_scratch_bytes);

static void launch_reduce(gpu * /*gpu*/, const sums *sums)
{
    if (sums->method == SUMS_CUB) {
        cub_reduce(resolve(sums));
        return;
    }
    for (auto level = sum_tiles(resolve(sums)); level.count > 1;)
        level = sum_tiles(level);
}
CUDA_LAUNCHER(reduce, launch_reduce);

static void launch_scan(gpu * /*gpu*/, const sums *sums, bool inclusive)
{
    if (sums->method == SUMS_CUB) {
        cub_scan(resolve(sums), inclusive);
        return;
    }
    /* Tiles hold 256 words or more, so 2^31 words take at most four levels. */
    cuda_sums levels[4] = {resolve(sums)};
    unsigned top = 0;
    for (; levels[top].count > sums_tile_words(sums->method); top++) {
        levels[top + 1] = sum_tiles(levels[top]);
        levels[top + 1].to = static_cast<uint32_t *>(levels[top].scratch);
    }
    auto kernel = sums->method == SUMS_SIMPLE ? simple_scan_kernel : efficient_scan_kernel;
    const uint32_t *offsets = nullptr;
    for (unsigned i = top + 1; i-- > 0; offsets = levels[i].to)
        kernel<<<blocks_for(levels[i].count, sums_tile_words(sums->method)), THREADS>>>(
            levels[i].to, levels[i].from, levels[i].count, offsets, inclusive && i == 0);
}
CUDA_LAUNCHER(scan, launch_scan);
