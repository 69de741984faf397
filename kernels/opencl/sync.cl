#include "kernels/opencl/common.cl"
#include "kernels/sync.h"

/* The two atomics kernels isolate contention. The addend differs by lane and the address is known
 * only at run time, so the compiler cannot fold a warp's adds into one. Each thread's add counts as
 * one operation. */
kernel void shared_atomics(TIMED, uint sharers)
{
    local uint counters[BLOCK_THREADS];
    uint thread = get_local_id(0);
    counters[thread] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    volatile local uint *counter = counters + thread / sharers * sharers;
    NOT_UNROLLED for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint i = 0; i < ATOMIC_ROUND_ADDS; i++)
            atomic_add(counter, thread % WARP_LANES + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    REPORT(counters[thread]);
}

kernel void global_atomics(TIMED, uint sharers, BUFFER(counters), uint sets)
{
    uint thread = get_global_id(0);
    uint word = thread / sharers * sharers;
    uint set_words = get_global_size(0);
    /* Each add also moves on by a warp's words, so that no SM keeps to a few lines. */
    uint step = sets > 1 ? set_words + WARP_LANES : 0;
    NOT_UNROLLED for (uint round = 0; round < rounds; round++) {
        UNROLLED for (uint i = 0; i < ATOMIC_ROUND_ADDS; i++) {
            atomic_add(POINTER_TO(uint, counters) + word, thread % WARP_LANES + 1);
            word += step;
            word = min(word, word - sets * set_words);
        }
        KEEP_IN_STEP();
    }
}

/* A CPU's compiler makes a loop over the threads out of each barrier that it sees. */
#if DEVICE_IS_CPU
#define EACH_BARRIER NOT_UNROLLED
#else
#define EACH_BARRIER UNROLLED
#endif

/* Isolates barriers. The token arrives only if they hold. Compilers merge barriers with nothing
 * between them, so a store stands between them. Only threads numbered `threads` or higher make it, and there are none. */
kernel void barriers(TIMED, uint threads)
{
    volatile local uint tokens[BLOCK_THREADS];
    uint thread = get_local_id(0);
    uint neighbour = (thread + WARP_LANES) % threads;
    uint token = 0;
    NOT_UNROLLED for (uint round = 0; round < rounds; round++) {
        tokens[thread] = token + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        token = tokens[neighbour];
        EACH_BARRIER for (uint i = 1; i < BARRIER_ROUND_WAITS; i++) {
            if (thread >= threads)
                tokens[thread] = token;
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    REPORT(token);
}

/* Isolates a hand-over through shared memory. With one slot, the producer must wait until its
 * message has been read. With two, it fills one while the other is read. A message counts its
 * bytes once. */
INLINE uint pass_messages(uint rounds, uint vectors, uint slots, local uint4 *ring)
{
    uint lane = get_local_id(0) % WARP_LANES;
    bool has_vectors = lane < vectors;
    bool producer = get_local_id(0) < WARP_LANES;
    uint sum = 0;
    NOT_UNROLLED for (uint word = 1; word <= rounds; word++) {
        local uint4 *own = ring + (word & (slots - 1)) * vectors + lane;
        if (producer && has_vectors)
            UNROLLED for (uint i = 0; i < vectors; i += WARP_LANES)
                own[i] = (uint4)word;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (!producer && has_vectors)
            UNROLLED for (uint i = 0; i < vectors; i += WARP_LANES)
                sum += sum_of(own[i]);
        if (slots == 1)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum;
}

#define PIPE_KERNEL(bytes, slots)                                         \
    kernel void pipe_##bytes##_##slots(TIMED, local uint4 *ring)          \
    {                                                                     \
        REPORT(pass_messages(rounds, bytes / sizeof *ring, slots, ring)); \
    }
#define PIPE_KERNELS(bytes) PIPE_KERNEL(bytes, 1) PIPE_KERNEL(bytes, 2)

PIPE_KERNELS(512)
PIPE_KERNELS(1024)
PIPE_KERNELS(2048)
PIPE_KERNELS(4096)
PIPE_KERNELS(8192)

/* Isolates a launch. Timed launches have no counter, since a kernel's end waits for its stores. */
kernel void empty(BUFFER(counter))
{
    if (counter_memory)
        *POINTER_TO(uint, counter) += 1;
}
