#include "kernels/access.h"
#include "kernels/cuda/data.cuh"

template <unsigned Width> struct element;
template <> struct element<1> {
    using type = uint8_t;
};
template <> struct element<2> {
    using type = uint16_t;
};
template <> struct element<4> {
    using type = uint32_t;
};
template <> struct element<8> {
    using type = uint2;
};
template <> struct element<16> {
    using type = uint4;
};

/* Zero if `value` is what the ramp holds at that element. */
template <class Element>
__device__ __forceinline__ uint32_t difference_of(Element value, data ramp, uint64_t index)
{
    ramp.noise_mask = 0;
    if constexpr (sizeof value == 16)
        return sum_of(value) - data_vector_sum(ramp, index);
    else if constexpr (sizeof value == 8)
        return value.x + value.y - data_sum(ramp, 2 * index, 2);
    else {
        uint64_t byte = index * sizeof value;
        return value ^ static_cast<Element>(data_word(ramp, byte / 4) >> (byte % 4 * 8));
    }
}

/* Isolates coalescing: ordinary loads, of which each is compared with its closed form. Only the
 * bytes that threads ask for are counted, not the sectors that the hardware moves for them. */
template <unsigned Width, unsigned Loads, bool Shuffled>
__global__ void access_kernel(access access)
{
    using type = typename element<Width>::type;
    uint32_t first = blockIdx.x * access.rounds * Loads * ACCESS_THREADS + threadIdx.x;
    uint32_t difference = 0;
#pragma unroll 1
    for (uint32_t round = 0; round < access.rounds; round++, first += Loads * ACCESS_THREADS) {
        uint64_t indices[Loads];
        type values[Loads];
#pragma unroll
        for (unsigned i = 0; i < Loads; i++) {
            indices[i] = access_element(&access, Shuffled, first + i * ACCESS_THREADS);
            values[i] = __ldca(static_cast<const type *>(access.base) + indices[i]);
        }
#pragma unroll
        for (unsigned i = 0; i < Loads; i++)
            difference |= difference_of(values[i], access.data, indices[i]);
    }
    if (difference)
        atomicAdd(access.mismatches, 1);
}

void launch_access(const access *access)
{
    uint32_t blocks = access->count / (ACCESS_THREADS * access->loads * access->rounds);
    with_constant<1, 2, 4, 8, 16>(access->width, [&](auto width) {
        with_constant<1, 4>(access->loads, [&](auto loads) {
            constexpr unsigned bytes = decltype(width)::value;
            if (access->shuffled)
                access_kernel<bytes, loads, true><<<blocks, ACCESS_THREADS>>>(*access);
            else
                access_kernel<bytes, loads, false><<<blocks, ACCESS_THREADS>>>(*access);
        });
    });
}
