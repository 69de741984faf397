#include "kernels/opencl/common.cl"

/* Isolates whichever level holds the ring. Addresses change in every round, so no load is hoisted
 * or merged, and every component enters the checksum. */
#if DEVICE_IS_CPU
/* One thread stands for a block, and reads the chunks of its `warps` in turn. */
kernel void ring_walk(TIMED, BUFFER(base), uint chunks, uint start, uint block_spacing, uint step,
                      uint warps, uint vectors)
{
    uint lines = vectors * WARP_LANES / 4;
    uint first = (start + get_group_id(0) * block_spacing) % chunks;
    step %= chunks;
    uint16 sums = 0;
    for (uint round = 0; round < rounds; round++) {
        for (uint left = warps, chunk = first; left; chunk = 0) {
            uint taken = min(left, chunks - chunk);
            sums += sum_of_lines(POINTER_TO(uint16, base) + (ulong)chunk * lines, taken * lines);
            left -= taken;
        }
        first += step;
        first = min(first, first - chunks);
    }
    REPORT(sum_of_line(sums));
}
#else
/* A round moves 16 bytes for each vector and thread, all in flight before the first is used. */
#define RING_WALK_KERNEL(vectors)                                                               \
    kernel void ring_walk_##vectors(TIMED, BUFFER(base), uint chunks, uint start,               \
                                    uint block_spacing, uint step)                              \
    {                                                                                           \
        uint thread = get_local_id(0);                                                          \
        uint chunk = (start + (uint)get_group_id(0) * block_spacing + thread / WARP_LANES) % chunks; \
        global const uint4 *lane = POINTER_TO(uint4, base) + thread % WARP_LANES;               \
        step %= chunks;                                                                         \
        uint sum = 0;                                                                           \
        NOT_UNROLLED for (uint round = 0; round < rounds; round++) {                            \
            global const uint4 *first = lane + (ulong)chunk * (vectors * WARP_LANES);           \
            uint4 values[vectors];                                                              \
            UNROLLED for (uint i = 0; i < vectors; i++)                                         \
                values[i] = first[i * WARP_LANES];                                              \
            chunk += step;                                                                      \
            chunk = min(chunk, chunk - chunks);                                                 \
            UNROLLED for (uint i = 0; i < vectors; i++)                                         \
                sum += sum_of(values[i]);                                                       \
        }                                                                                       \
        REPORT(sum);                                                                            \
    }

RING_WALK_KERNEL(1)
RING_WALK_KERNEL(2)
RING_WALK_KERNEL(4)
RING_WALK_KERNEL(8)
#endif
