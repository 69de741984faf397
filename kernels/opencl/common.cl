/* What every .cl file includes first. The build defines WARP_LANES, BLOCK_THREADS (of the largest
 * block), DEVICE_IS_CPU and DEVICE_IS_NVIDIA. The files use CUDA's words, as the probes do: a
 * thread is a work-item, and a block is a work-group. */
#pragma once

#include "kernels/data.h"

/* Declares a parameter that ARG_BUFFER fills, and gives a pointer to its first byte. */
#define BUFFER(name) global char *name##_memory, ulong name##_offset
#define POINTER_TO(type, name) ((global type *)(name##_memory + name##_offset))

/* The first parameters of a self-timed kernel. It runs `rounds` rounds, which may be 0, and each
 * thread with a checksum ends with REPORT. */
#define TIMED global uint *checksums, uint first_checksum, uint rounds
#define REPORT(checksum) atomic_add(checksums + first_checksum + get_group_id(0), checksum)

/* Ends a round of a loop that all threads of a block run. Without it, a CPU would run all rounds
 * of one thread before those of the next, and so walk through memory in another order. */
#if DEVICE_IS_CPU
#define KEEP_IN_STEP() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define KEEP_IN_STEP()
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")

INLINE uint sum_of(uint4 vector)
{
    return vector.x + vector.y + vector.z + vector.w;
}

/* Four words of data_word at once. */
INLINE uint4 data_vector(struct data data, ulong index)
{
    uint pair = 2 * (uint)index;
    uint ramp = data.first + 2 * pair * data.step;
    uint low = data_noise(data, pair);
    uint high = data_noise(data, pair + 1);
    return (uint4)(ramp + low, ramp + data.step - low, ramp + 2 * data.step + high,
                   ramp + 3 * data.step - high);
}

#if DEVICE_IS_CPU
/* A CPU reads fastest with one thread that takes whole cache lines, one after the other. */
INLINE uint16 sum_of_lines(global const uint16 *lines, uint count)
{
    /* A core may load two lines in a cycle and take two cycles to add one, so four sums keep up. */
    uint16 sums[4] = {0};
    global const uint16 *end = lines + count;
    for (global const uint16 *stop = end - count % 16; lines != stop; lines += 16)
        UNROLLED for (uint i = 0; i < 16; i++)
            sums[i % 4] += lines[i];
    NOT_UNROLLED for (; lines != end; lines++)
        sums[0] += *lines;
    return sums[0] + sums[1] + sums[2] + sums[3];
}

INLINE uint sum_of_line(uint16 line)
{
    return sum_of(line.lo.lo + line.lo.hi + line.hi.lo + line.hi.hi);
}
#endif
