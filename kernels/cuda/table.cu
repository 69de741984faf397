#include "kernels/cuda/device.cuh"
#include "kernels/table.h"

/* An access's row within its batch takes one multiplication and this shift. That is exact up to the
 * largest batch of several rows. */
constexpr unsigned SLOT_SHIFT = 22;
static_assert(TABLE_WARP_BYTES / 4 * (2 * TABLE_WARP_BYTES / 4) <= 1U << SLOT_SHIFT);

struct cuda_table_accesses {
    void *table;
    struct data data;
    uint32_t *mismatches;
    row_lottery lottery;
    table_shape shape;
    /* 2^SLOT_SHIFT / row_accesses, rounded up; 0 where a batch is one row. */
    uint32_t row_reciprocal;
};

template <unsigned Width>
using element = std::conditional_t<Width == 4, uint1, std::conditional_t<Width == 8, uint2, uint4>>;

/* Element `index` of data that has no noise. */
template <unsigned Width>
__device__ __forceinline__ element<Width> ramp_element(data data, uint32_t index)
{
    uint32_t word = data.first + index * (Width / 4 * data.step);
    if constexpr (Width == 4)
        return {word};
    else if constexpr (Width == 8)
        return {word, word + data.step};
    else
        return {word, word + data.step, word + 2 * data.step, word + 3 * data.step};
}

/* The sum of `count` words of such data from word `start`. `count` is below 2^16. */
__device__ __forceinline__ uint32_t ramp_sum(data data, uint32_t start, uint32_t count)
{
    return count * data.first + (count * start + count * (count - 1) / 2) * data.step;
}

template <class Element> __device__ __forceinline__ uint32_t sum_of_words(Element value)
{
    if constexpr (sizeof value == 4)
        return value.x;
    else if constexpr (sizeof value == 8)
        return value.x + value.y;
    else
        return sum_of(value);
}

/* Isolates the table: indices are computed, once for each row, and take no bandwidth or cache. A
 * warp that gathers compares the sum of all its words with a closed form, and writes nothing. Only
 * the rows' bytes count. */
template <unsigned Width, unsigned Scatter, unsigned Zipf>
__global__ void __launch_bounds__(TABLE_THREADS) table_kernel(cuda_table_accesses accesses)
{
    const table_shape &shape = accesses.shape;
    accesses.lottery.zipf = Zipf;
    auto *table = static_cast<char *>(accesses.table);
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t warp = blockIdx.x * (TABLE_THREADS / WARP_LANES) + threadIdx.x / WARP_LANES;
    uint32_t batch_accesses = shape.batch_rows * shape.row_accesses;
    uint32_t row_words = shape.row_accesses * (Width / 4);
    auto row_bytes = static_cast<int32_t>(4 * row_words);
    uint32_t difference = 0;
#pragma unroll 1
    for (uint32_t batch = 0; batch < shape.batches; batch++) {
        uint32_t draw = (warp * shape.batches + batch) * shape.batch_rows + lane;
        uint32_t drawn_row =
            row_lottery_row(&accesses.lottery, row_lottery_rank(&accesses.lottery, draw));
        if (!Scatter && lane < shape.batch_rows)
            difference -= ramp_sum(accesses.data, drawn_row * row_words, row_words);
        /* From where the row lies in the batch to where it lies in the table, in rows. */
        auto own_leap = static_cast<int32_t>(drawn_row - lane);
#pragma unroll 1
        for (uint32_t first = 0; first < batch_accesses;
             first += TABLE_ROUND_ACCESSES * WARP_LANES) {
            element<Width> found[TABLE_ROUND_ACCESSES] = {};
            char *in_batch = table + size_t{first + lane} * Width;
#pragma unroll
            for (uint32_t i = 0; i < TABLE_ROUND_ACCESSES; i++) {
                uint32_t access = first + lane + i * WARP_LANES;
                auto slot = static_cast<int>(access * accesses.row_reciprocal >> SLOT_SHIFT);
                int32_t leap = __shfl_sync(~0U, own_leap, slot);
                auto *place =
                    reinterpret_cast<element<Width> *>(in_batch + int64_t{leap} * row_bytes) +
                    size_t{i} * WARP_LANES;
                if (access >= batch_accesses)
                    continue;
                if constexpr (Scatter)
                    *place = ramp_element<Width>(accesses.data, leap * shape.row_accesses + access);
                else
                    found[i] = *place;
            }
#pragma unroll
            for (auto value : found)
                difference += sum_of_words(value);
        }
    }
    for (int distance = 1; !Scatter && distance < WARP_LANES; distance *= 2)
        difference += __shfl_xor_sync(~0U, difference, distance);
    if (difference && lane == 0)
        atomicAdd(accesses.mismatches, 1);
}

template <unsigned Scatter> static void launch_rows(gpu * /*gpu*/, const table_accesses *accesses)
{
    const table_shape &shape = accesses->shape;
    uint32_t reciprocal =
        shape.batch_rows > 1 ? blocks_for(1U << SLOT_SHIFT, shape.row_accesses) : 0;
    cuda_table_accesses resolved = {cuda_address(accesses->table),
                                    accesses->data,
                                    pointer_to<uint32_t>(accesses->mismatches),
                                    accesses->lottery,
                                    accesses->shape,
                                    reciprocal};
    with_constant<4, 8, 16>(accesses->shape.width, [&](auto width) {
        auto kernel = accesses->lottery.zipf ? table_kernel<width, Scatter, 1>
                                             : table_kernel<width, Scatter, 0>;
        kernel<<<accesses->blocks, TABLE_THREADS>>>(resolved);
    });
}
CUDA_LAUNCHER(gather_rows, launch_rows<0>);
CUDA_LAUNCHER(scatter_rows, launch_rows<1>);

/* Isolates coalescing of stores. Each element is written once, and counts its own bytes. */
template <unsigned Width>
__global__ void __launch_bounds__(TABLE_THREADS)
    strided_store_kernel(element<Width> *base, data data, access_pattern pattern, uint32_t first)
{
    first += blockIdx.x * TABLE_THREADS * STRIDED_THREAD_STORES + threadIdx.x;
#pragma unroll
    for (uint32_t i = 0; i < STRIDED_THREAD_STORES; i++) {
        uint32_t index = first + i * TABLE_THREADS;
        uint64_t place = access_element(&pattern, false, index);
        if (index < pattern.count)
            base[place] = ramp_element<Width>(data, static_cast<uint32_t>(place));
    }
}

static void launch_strided_stores(gpu * /*gpu*/, const struct access *access, uint32_t first)
{
    uint32_t blocks =
        blocks_for(access->pattern.count - first, uint64_t{TABLE_THREADS} * STRIDED_THREAD_STORES);
    with_constant<4, 8, 16>(access->pattern.width, [&](auto width) {
        strided_store_kernel<width><<<blocks, TABLE_THREADS>>>(
            pointer_to<element<width>>(access->base), access->data, access->pattern, first);
    });
}
CUDA_LAUNCHER(strided_stores, launch_strided_stores);
