#include "kernels/access.h"
#include "kernels/cuda/data.cuh"
#include "kernels/cuda/element.cuh"

struct cuda_access {
    const void *base;
    struct data data;
    uint32_t *mismatches;
    access_pattern pattern;
};

/* What an element of the ramp is checked against: the sum of its words, or the word that holds it.
 * It is linear in the index, over steps of whole words. */
template <unsigned Width> __device__ __forceinline__ uint32_t ramp_at(data ramp, uint64_t index)
{
    ramp.noise_mask = 0;
    if constexpr (Width >= 8)
        return data_sum(ramp, Width / 4 * index, Width / 4);
    else
        return data_word(ramp, index * Width / 4);
}

/* Zero if `value`, the element at `index`, agrees with `expected` from ramp_at. */
template <class Element>
__device__ __forceinline__ uint32_t difference_of(Element value, uint32_t expected, uint64_t index)
{
    if constexpr (sizeof value == 16)
        return sum_of(value) - expected;
    else if constexpr (sizeof value == 8)
        return value.x + value.y - expected;
    else
        return value ^ static_cast<Element>(expected >> (index * sizeof value % 4 * 8));
}

template <unsigned Width, unsigned Loads>
__device__ __forceinline__ uint32_t read_shuffled(const cuda_access &access, uint32_t first)
{
    using type = element_of<Width>;
    uint64_t indices[Loads];
    type values[Loads];
#pragma unroll
    for (unsigned i = 0; i < Loads; i++) {
        indices[i] = access_element(&access.pattern, true, first + i * ACCESS_THREADS);
        values[i] = __ldca(static_cast<const type *>(access.base) + indices[i]);
    }
    uint32_t difference = 0;
#pragma unroll
    for (unsigned i = 0; i < Loads; i++)
        difference |= difference_of(values[i], ramp_at<Width>(access.data, indices[i]), indices[i]);
    return difference;
}

/* Addresses and expected values advance by addition alone. With more arithmetic for each load,
 * narrow loads would be bound by the rate of instructions. */
template <unsigned Width, unsigned Loads>
__device__ __forceinline__ uint32_t read_strided(const cuda_access &access, uint32_t first)
{
    using type = element_of<Width>;
    uint64_t index = access_element(&access.pattern, false, first);
    uint32_t step = ACCESS_THREADS * access.pattern.pitch;
    const type *address = static_cast<const type *>(access.base) + index;
    uint32_t expected = ramp_at<Width>(access.data, index);
    uint32_t rise = ramp_at<Width>(access.data, step) - ramp_at<Width>(access.data, 0);
    uint32_t difference = 0;
#pragma unroll 1
    for (uint32_t round = 0; round < access.pattern.rounds; round++) {
        type values[Loads];
#pragma unroll
        for (unsigned i = 0; i < Loads; i++, address += step)
            values[i] = __ldca(address);
#pragma unroll
        for (unsigned i = 0; i < Loads; i++, expected += rise)
            difference |= difference_of(values[i], expected, index);
    }
    return difference;
}

/* Isolates coalescing: ordinary loads, of which each is compared with its closed form. Only the
 * bytes that threads ask for are counted, not the sectors that the hardware moves for them. */
template <unsigned Width, unsigned Loads, bool Shuffled>
__global__ void access_kernel(cuda_access access)
{
    uint32_t first = blockIdx.x * access.pattern.rounds * Loads * ACCESS_THREADS + threadIdx.x;
    uint32_t difference = Shuffled ? read_shuffled<Width, Loads>(access, first)
                                   : read_strided<Width, Loads>(access, first);
    if (difference)
        atomicAdd(access.mismatches, 1);
}

static void launch_access(gpu * /*gpu*/, const access *access)
{
    const access_pattern &pattern = access->pattern;
    cuda_access resolved = {cuda_address(access->base), access->data,
                            pointer_to<uint32_t>(access->mismatches), pattern};
    uint32_t blocks = pattern.count / (ACCESS_THREADS * pattern.loads * pattern.rounds);
    with_constant<1, 2, 4, 8, 16>(pattern.width, [&](auto width) {
        with_constant<1, 4>(pattern.loads, [&](auto loads) {
            constexpr unsigned bytes = decltype(width)::value;
            if (pattern.shuffled)
                access_kernel<bytes, loads, true><<<blocks, ACCESS_THREADS>>>(resolved);
            else
                access_kernel<bytes, loads, false><<<blocks, ACCESS_THREADS>>>(resolved);
        });
    });
}
CUDA_LAUNCHER(access, launch_access);
