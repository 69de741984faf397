/* The only file in OpenCL C 2.0. */
#include "kernels/kernel_pipe.h"
#include "kernels/opencl/common.cl"

/* Isolates a pipe: each thread moves one packet, and a block reserves its packets together. A
 * packet that is lost is missing from the sum. Each counts its bytes once. */
#define PIPE_KERNELS(bytes, type)                                                        \
    kernel void send_##bytes(write_only pipe type queue, struct data data)               \
    {                                                                                    \
        type packet = (type)data_word(data, get_global_id(0));                           \
        reserve_id_t room = work_group_reserve_write_pipe(queue, KERNEL_PIPE_THREADS);   \
        if (is_valid_reserve_id(room)) {                                                 \
            write_pipe(queue, room, get_local_id(0), &packet);                           \
            work_group_commit_write_pipe(queue, room);                                   \
        }                                                                                \
    }                                                                                    \
    kernel void receive_##bytes(read_only pipe type queue, BUFFER(sums))                 \
    {                                                                                    \
        local uint total;                                                                \
        type packet = 0;                                                                 \
        reserve_id_t packets = work_group_reserve_read_pipe(queue, KERNEL_PIPE_THREADS); \
        if (is_valid_reserve_id(packets)) {                                              \
            read_pipe(queue, packets, get_local_id(0), &packet);                         \
            work_group_commit_read_pipe(queue, packets);                                 \
        }                                                                                \
        store_sum((const uint *)&packet, bytes / 4, &total, POINTER_TO(uint, sums));     \
    }

/* Adds up `count` words of each thread, and stores the block's sum. */
INLINE void store_sum(const uint *words, uint count, local uint *total, global uint *sums)
{
    uint sum = 0;
    for (uint i = 0; i < count; i++)
        sum += words[i];
    if (get_local_id(0) == 0)
        *total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(total, sum);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = *total;
}

PIPE_KERNELS(4, uint)
PIPE_KERNELS(16, uint4)
PIPE_KERNELS(64, uint16)
