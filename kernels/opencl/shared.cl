#include "kernels/opencl/common.cl"
#include "kernels/shared.h"

/* Volatile accesses, which the compiler neither merges, hoists nor narrows. */
INLINE uint4 load(uint width, local char *address)
{
    return width == 1   ? (uint4)(*(volatile local uchar *)address, 0, 0, 0)
           : width == 4 ? (uint4)(*(volatile local uint *)address, 0, 0, 0)
           : width == 8 ? (uint4)(*(volatile local uint2 *)address, 0, 0)
                        : *(volatile local uint4 *)address;
}

INLINE void store(uint width, local char *address, uint word)
{
    if (width == 4)
        *(volatile local uint *)address = word;
    else if (width == 8)
        *(volatile local uint2 *)address = (uint2)word;
    else
        *(volatile local uint4 *)address = (uint4)word;
}

/* Isolates the banks: a full block keeps them busy with independent loads. */
#define LOADS_KERNEL(width)                                                             \
    kernel void loads_##width(TIMED, struct shared_pattern pattern, local uint4 *memory) \
    {                                                                                   \
        local uint *words = (local uint *)memory;                                       \
        for (uint i = get_local_id(0); i < pattern.span_bytes / 4; i += get_local_size(0)) \
            words[i] = data_word(pattern.data, i);                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                   \
        local char *address = (local char *)memory + pattern.offsets[get_local_id(0) % WARP_LANES]; \
        uint4 sums = 0;                                                                 \
        NOT_UNROLLED for (uint round = 0; round < rounds; round++)                      \
            UNROLLED for (uint i = 0; i < SHARED_ROUND_ACCESSES; i++)                   \
                sums += load(width, address);                                           \
        REPORT(sum_of(sums));                                                           \
    }

/* Isolates the banks with stores. Each warp has a copy of the pattern to itself, and reads it back. */
#define STORES_KERNEL(width)                                                             \
    kernel void stores_##width(TIMED, struct shared_pattern pattern, local uint4 *memory) \
    {                                                                                    \
        uint thread = get_local_id(0);                                                   \
        local char *address = (local char *)memory + thread / WARP_LANES * pattern.span_bytes + \
                              pattern.offsets[thread % WARP_LANES];                      \
        NOT_UNROLLED for (uint round = 1; round <= rounds; round++)                      \
            UNROLLED for (uint i = 0; i < SHARED_ROUND_ACCESSES; i++)                    \
                store(width, address, pattern.data.first + round);                       \
        REPORT(sum_of(load(width, address)));                                            \
    }

/* Intel's compiler narrows even a volatile load to the words that are used. So there a chase adds
 * up the others, off its chain, and reports the remainder by 4, which is 0 for offsets of words. */
#if DEVICE_IS_NVIDIA || DEVICE_IS_CPU || defined(__AMDGCN__)
#define OTHER_WORDS(element) 0
#else
#define OTHER_WORDS(element) (element.y + element.z + element.w)
#endif

/* Isolates latency: each element holds the next one's byte offset. A GPU adds the array's start as
 * a part of the load. A CPU would run the lanes in turn, so there only the first one chases. */
#define CHASE_KERNEL(width)                                                              \
    kernel void chase_##width(TIMED, struct shared_pattern pattern, local uint4 *memory) \
    {                                                                                    \
        uint bytes = SHARED_CHASE_COPIES * pattern.span_bytes;                           \
        for (uint i = get_local_id(0); i < bytes / 4; i += get_local_size(0))            \
            ((local uint *)memory)[i] = (4 * i + pattern.span_bytes) % bytes;            \
        barrier(CLK_LOCAL_MEM_FENCE);                                                    \
        uint offset = pattern.offsets[get_local_id(0)];                                  \
        bool chases = !DEVICE_IS_CPU || get_local_id(0) == 0;                            \
        if (!chases)                                                                     \
            offset += rounds * SHARED_ROUND_ACCESSES % SHARED_CHASE_COPIES * pattern.span_bytes; \
        uint others = 0;                                                                 \
        NOT_UNROLLED for (uint round = 0; round < (chases ? rounds : 0); round++)        \
            UNROLLED for (uint i = 0; i < SHARED_ROUND_ACCESSES; i++) {                  \
                uint4 element = load(width, (local char *)memory + offset);              \
                offset = element.x;                                                      \
                others += OTHER_WORDS(element);                                          \
            }                                                                            \
        REPORT(offset + others % 4);                                                     \
    }

#define KERNELS(width) LOADS_KERNEL(width) STORES_KERNEL(width) CHASE_KERNEL(width)

LOADS_KERNEL(1)
KERNELS(4)
KERNELS(8)
KERNELS(16)
