#include "kernels/opencl/common.cl"
#include "kernels/stream.h"

/* On NVIDIA's GPUs, a volatile load passes L1, which is large enough to hold a part of an L2-sized
 * array. Elsewhere it may wait for the load before it. */
#if DEVICE_IS_NVIDIA
#define LOAD(array, index) ((volatile global const uint4 *)(array))[index]
#else
#define LOAD(array, index) (array)[index]
#endif

/* Isolates L2 and DRAM: no byte is touched twice in a pass. A read compares every component with
 * its closed form, so no load can be dropped or narrowed, and it writes nothing. Each array counts
 * its bytes once in a pass. */
INLINE void stream_tile(enum stream_op op, uint vectors, global uint4 *a, global const uint4 *b,
                        global const uint4 *c, struct data data, global uint *mismatches)
{
    uint threads = get_local_size(0);
    ulong first = get_group_id(0) * (ulong)(threads * vectors) + get_local_id(0);
    uint4 values[8];
    UNROLLED for (uint i = 0; i < vectors; i++) {
        ulong index = first + i * threads;
        values[i] = op == STREAM_READ    ? LOAD(a, index)
                    : op == STREAM_WRITE ? data_vector(data, index)
                    : op == STREAM_COPY  ? LOAD(b, index)
                                         : LOAD(b, index) + (uint)STREAM_TRIAD_SCALE * LOAD(c, index);
    }
    uint difference = 0;
    UNROLLED for (uint i = 0; i < vectors; i++) {
        ulong index = first + i * threads;
        if (op == STREAM_READ)
            difference += sum_of(values[i]) - data_sum(data, 4 * index, 4);
        else
            a[index] = values[i];
    }
    if (difference)
        atomic_inc(mismatches);
}

#define STREAM_KERNEL(name, op, vectors)                                                     \
    kernel void name##_##vectors(BUFFER(a), BUFFER(b), BUFFER(c), struct data data,          \
                                 BUFFER(mismatches))                                         \
    {                                                                                        \
        stream_tile(op, vectors, POINTER_TO(uint4, a), POINTER_TO(uint4, b),                 \
                    POINTER_TO(uint4, c), data, POINTER_TO(uint, mismatches));               \
    }
#define STREAM_KERNELS(name, op) \
    STREAM_KERNEL(name, op, 1)   \
    STREAM_KERNEL(name, op, 2)   \
    STREAM_KERNEL(name, op, 4)   \
    STREAM_KERNEL(name, op, 8)

STREAM_KERNELS(read, STREAM_READ)
STREAM_KERNELS(write, STREAM_WRITE)
STREAM_KERNELS(copy, STREAM_COPY)
STREAM_KERNELS(triad, STREAM_TRIAD)
