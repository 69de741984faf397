#include "kernels/cuda/stream.cuh"

constexpr unsigned THREADS = 256;
constexpr unsigned TILE_VECTORS = STAGING_TILE_BYTES / sizeof(uint4);
constexpr unsigned VECTORS = TILE_VECTORS / THREADS;

__device__ __forceinline__ void stage_plain(uint4 *tile, const uint4 *source)
{
    uint4 values[VECTORS];
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++)
        values[i] = __ldcg(source + i * THREADS + threadIdx.x);
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++)
        tile[i * THREADS + threadIdx.x] = values[i];
    __syncthreads();
}

__device__ __forceinline__ void stage_async(uint4 *tile, const uint4 *source)
{
#if __CUDA_ARCH__ >= 800
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) {
        unsigned index = i * THREADS + threadIdx.x;
        asm volatile(
            "cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(tile + index)),
            "l"(source + index)
            : "memory");
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
#endif
}

__device__ __forceinline__ void stage_bulk(uint4 *tile, const uint4 *source)
{
#if __CUDA_ARCH__ >= 900
    __shared__ uint64_t barrier_word;
    uint32_t barrier = shared_address(&barrier_word);
    if (threadIdx.x == 0)
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;\n"
                     "fence.proxy.async.shared::cta;\n"
                     "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;\n"
                     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%1], [%2], %3, [%0];" ::"r"(barrier),
                     "r"(shared_address(tile)), "l"(source), "r"(unsigned{STAGING_TILE_BYTES})
                     : "memory");
    __syncthreads();
    /* The wait is bounded, so a copy that never lands shows as a mismatch, not as a hang. */
    uint32_t landed = 0;
    for (uint32_t tries = 0; !landed && tries < (1U << 20); tries++)
        asm volatile("{ .reg .pred done;\n"
                     "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0;\n"
                     "selp.u32 %0, 1, 0, done; }"
                     : "=r"(landed)
                     : "r"(barrier)
                     : "memory");
#endif
}

/* Isolates the way from global into shared memory. Each thread then checks what another warp
 * staged, so the tile must really pass through shared memory. Bytes count once. */
template <unsigned Staging>
__global__ void __launch_bounds__(THREADS) staging_kernel(cuda_stream stream)
{
    __shared__ alignas(128) uint4 tile[TILE_VECTORS];
    size_t first = size_t{blockIdx.x} * TILE_VECTORS;
    const uint4 *source = static_cast<const uint4 *>(stream.a) + first;
    if constexpr (Staging == STAGING_PLAIN)
        stage_plain(tile, source);
    else if constexpr (Staging == STAGING_ASYNC)
        stage_async(tile, source);
    else
        stage_bulk(tile, source);

    uint32_t difference = 0;
#pragma unroll
    for (unsigned i = 0; i < VECTORS; i++) {
        unsigned index = i * THREADS + (threadIdx.x ^ WARP_LANES);
        difference += sum_of(tile[index]) - data_vector_sum(stream.data, first + index);
    }
    if (difference)
        atomicAdd(stream.mismatches, 1);
}

static void launch_staged_read(gpu * /*gpu*/, const stream *stream, staging staging)
{
    dim3 blocks(blocks_for(stream->bytes, STAGING_TILE_BYTES), stream->passes);
    with_constant<STAGING_PLAIN, STAGING_ASYNC, STAGING_BULK>(
        staging, [&](auto path) { staging_kernel<path><<<blocks, THREADS>>>(resolve(stream)); });
}
CUDA_LAUNCHER(staged_read, launch_staged_read);
