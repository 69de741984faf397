#include "kernels/cuda/stream.cuh"

__device__ __forceinline__ uint4 triad(uint4 b, uint4 c)
{
    constexpr uint32_t s = STREAM_TRIAD_SCALE;
    return make_uint4(b.x + s * c.x, b.y + s * c.y, b.z + s * c.z, b.w + s * c.w);
}

template <bool Keep> __device__ __forceinline__ uint4 load(const uint4 *address)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (Keep) {
        uint64_t policy;
        uint4 v;
        asm("createpolicy.fractional.L2::evict_last.b64 %0, 1.0;" : "=l"(policy));
        asm volatile("ld.global.cg.L2::cache_hint.v4.u32 {%0, %1, %2, %3}, [%4], %5;"
                     : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                     : "l"(address), "l"(policy));
        return v;
    } else
#endif
        return __ldcg(address);
}

/* Isolates L2 and DRAM: loads bypass L1, and no byte is touched twice in a pass. A read compares
 * every component with its closed form, so no load can be dropped or narrowed, and it writes
 * nothing. Each array counts its bytes once in a pass. */
template <unsigned Op, unsigned Vectors, bool Keep>
__global__ void stream_kernel(cuda_stream stream)
{
    size_t first = size_t{blockIdx.x} * blockDim.x * Vectors + threadIdx.x;
    uint4 *a = static_cast<uint4 *>(stream.a) + first;
    const uint4 *b = static_cast<const uint4 *>(stream.b) + first;
    const uint4 *c = static_cast<const uint4 *>(stream.c) + first;

    uint4 values[Vectors];
#pragma unroll
    for (unsigned i = 0; i < Vectors; i++) {
        unsigned offset = i * blockDim.x;
        if constexpr (Op == STREAM_READ)
            values[i] = __ldcg(a + offset);
        else if constexpr (Op == STREAM_WRITE)
            values[i] = data_vector(stream.data, first + offset);
        else if constexpr (Op == STREAM_COPY)
            values[i] = load<Keep>(b + offset);
        else
            values[i] = triad(load<Keep>(b + offset), load<Keep>(c + offset));
    }
    uint32_t difference = 0;
#pragma unroll
    for (unsigned i = 0; i < Vectors; i++) {
        if constexpr (Op == STREAM_READ)
            difference += sum_of(values[i]) - data_vector_sum(stream.data, first + i * blockDim.x);
        else
            a[i * blockDim.x] = values[i];
    }
    if (difference)
        atomicAdd(stream.mismatches, 1);
}

static void launch_stream(gpu * /*gpu*/, const stream *stream)
{
    dim3 blocks(blocks_for(stream->bytes, stream->threads * stream->vectors * sizeof(uint4)),
                stream->passes);
    with_constant<STREAM_READ, STREAM_WRITE, STREAM_COPY, STREAM_TRIAD>(stream->op, [&](auto op) {
        with_constant<1, 2, 4, 8>(stream->vectors, [&](auto vectors) {
            constexpr unsigned kind = decltype(op)::value;
            constexpr bool mixed = kind == STREAM_COPY || kind == STREAM_TRIAD;
            auto kernel = stream->keep_loads ? stream_kernel<kind, vectors, mixed>
                                             : stream_kernel<kind, vectors, false>;
            kernel<<<blocks, stream->threads>>>(resolve(stream));
        });
    });
}
CUDA_LAUNCHER(stream, launch_stream);
