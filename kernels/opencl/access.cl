#include "kernels/access.h"
#include "kernels/opencl/common.cl"

/* The element at `address`, with its words added up. */
INLINE uint load_element(uint width, global const char *address)
{
    uint2 pair = width == 8 ? *(global const uint2 *)address : 0;
    return width == 1   ? *(global const uchar *)address
           : width == 2 ? *(global const ushort *)address
           : width == 4 ? *(global const uint *)address
           : width == 8 ? pair.x + pair.y
                        : sum_of(*(global const uint4 *)address);
}

/* What an element of the ramp is checked against: the sum of its words, or the word that holds it.
 * It is linear in the index, over steps of whole words. */
INLINE uint ramp_at(uint width, struct data ramp, ulong index)
{
    ramp.noise_mask = 0;
    return width >= 8 ? data_sum(ramp, width / 4 * index, width / 4)
                      : data_word(ramp, index * width / 4);
}

/* Zero if `value`, the element at `index`, agrees with `expected` from ramp_at. */
INLINE uint difference_of(uint width, uint value, uint expected, ulong index)
{
    return width >= 4 ? value - expected
                      : value ^ (expected >> (index * width % 4 * 8) & ((1U << 8 * width) - 1));
}

INLINE uint read_shuffled(uint width, uint loads, global const char *base, struct data data,
                          const struct access_pattern *pattern, uint first)
{
    ulong indices[4];
    uint values[4];
    UNROLLED for (uint i = 0; i < loads; i++)
        indices[i] = access_element(pattern, true, first + i * ACCESS_THREADS);
    UNROLLED for (uint i = 0; i < loads; i++)
        values[i] = load_element(width, base + indices[i] * width);
    uint difference = 0;
    UNROLLED for (uint i = 0; i < loads; i++)
        difference |= difference_of(width, values[i], ramp_at(width, data, indices[i]), indices[i]);
    return difference;
}

/* Addresses and expected values advance by addition alone. With more arithmetic for each load,
 * narrow loads would be bound by the rate of instructions. */
INLINE uint read_strided(uint width, uint loads, global const char *base, struct data data,
                         const struct access_pattern *pattern, uint first)
{
    ulong index = access_element(pattern, false, first);
    uint step = ACCESS_THREADS * pattern->pitch;
    global const char *address = base + index * width;
    uint expected = ramp_at(width, data, index);
    uint rise = ramp_at(width, data, step) - ramp_at(width, data, 0);
    uint difference = 0;
    NOT_UNROLLED for (uint round = 0; round < pattern->rounds; round++) {
        uint values[4];
        UNROLLED for (uint i = 0; i < loads; i++, address += step * width)
            values[i] = load_element(width, address);
        UNROLLED for (uint i = 0; i < loads; i++, expected += rise)
            difference |= difference_of(width, values[i], expected, index);
    }
    return difference;
}

#if DEVICE_IS_CPU
/* One thread reads all of a block's elements, in order. */
INLINE uint read_in_turn(uint width, uint loads, global const char *base, struct data data,
                         const struct access_pattern *pattern, uint first)
{
    ulong index = access_element(pattern, false, first);
    uint difference = 0;
    for (uint i = 0; i < pattern->rounds * loads * ACCESS_THREADS; i++, index += pattern->pitch)
        difference |= difference_of(width, load_element(width, base + index * width),
                                    ramp_at(width, data, index), index);
    return difference;
}

/* The places are worked out first. Between the loads, that work would keep a core from having more
 * than two of them in flight. */
INLINE uint read_listed(uint width, uint loads, global const char *base, struct data data,
                        const struct access_pattern *pattern, uint first)
{
    uint count = loads * ACCESS_THREADS;
    uint run = min(1U << pattern->run_shift, count);
    ulong starts[4 * ACCESS_THREADS];
    for (uint i = 0; i < count / run; i++)
        starts[i] = access_element(pattern, true, first + i * run);
    uint difference = 0;
    for (uint i = 0; i < count; i++) {
        ulong index = starts[i >> pattern->run_shift] + (i & (run - 1));
        difference |= difference_of(width, load_element(width, base + index * width),
                                    ramp_at(width, data, index), index);
    }
    return difference;
}

#define read_strided read_in_turn
#define read_shuffled read_listed
#endif

/* Isolates coalescing: ordinary loads, of which each is compared with its closed form. Only the
 * bytes that threads ask for are counted, not the sectors that the hardware moves for them. */
#define ACCESS_KERNEL(order, width, loads)                                                        \
    kernel void order##_##width##_##loads(BUFFER(base), struct data data,                         \
                                          struct access_pattern pattern, BUFFER(mismatches))      \
    {                                                                                             \
        uint first = get_group_id(0) * pattern.rounds * loads * ACCESS_THREADS + get_local_id(0); \
        if (read_##order(width, loads, POINTER_TO(char, base), data, &pattern, first))            \
            atomic_inc(POINTER_TO(uint, mismatches));                                             \
    }
#define STRIDED_KERNELS(width) ACCESS_KERNEL(strided, width, 1) ACCESS_KERNEL(strided, width, 4)

STRIDED_KERNELS(1)
STRIDED_KERNELS(2)
STRIDED_KERNELS(4)
STRIDED_KERNELS(8)
STRIDED_KERNELS(16)
ACCESS_KERNEL(shuffled, 4, 4)
ACCESS_KERNEL(shuffled, 8, 4)
ACCESS_KERNEL(shuffled, 16, 4)
