#include "kernels/chase.h"
#include "kernels/opencl/common.cl"

/* A link is what a node holds. It is a whole address, so that a hop is one load and no arithmetic.
 * With IMAGE, it is the index of a word in an image over the same memory. */
#ifdef IMAGE
#define SOURCE , read_only image1d_buffer_t image
#define LINK_TO(offset) ((offset) / 4)
#define OFFSET_OF(link) (4 * (link))
#define HOP(link) read_imageui(image, (int)(link)).x
#else
#define SOURCE
#define LINK_TO(offset) ((size_t)POINTER_TO(char, base) + (offset))
#define OFFSET_OF(link) ((link) - LINK_TO(0))
#define HOP(link) (*(global const size_t *)(size_t)(link))
#endif

/* Each thread links `nodes_each` nodes that follow each other. */
kernel void build(BUFFER(base), struct chain chain, uint nodes_each)
{
    uint position = get_global_id(0) * nodes_each;
    ulong offset = chain_offset(&chain, position);
    for (uint end = min(position + nodes_each, chain.nodes); position < end; position++) {
        ulong next = chain_offset(&chain, position + 1);
        *(global size_t *)(POINTER_TO(char, base) + offset) = LINK_TO(next);
        offset = next;
    }
}

/* Isolates the latency of one load: each address is the previous load's value. Only the last block
 * takes part, so the number of blocks chooses the compute unit. */
kernel void chase(TIMED, BUFFER(base), struct chain chain, uint start,
                  struct chase_warming warming SOURCE)
{
    uint thread = get_local_id(0);
    bool chosen = get_group_id(0) + 1 == get_num_groups(0);
    uint count = chosen ? warming.count : 0;
#if DEVICE_IS_CPU
    /* A whole lap in the order of addresses takes a CPU a tenth of the time. */
    if (count >= chain.nodes && !chain.jitter_bytes) {
        size_t seen = 0;
        for (ulong cell = 0; cell < chain.nodes; cell++)
            seen ^= HOP(LINK_TO(cell * chain.stride_bytes + chain.offset_bytes));
        if (seen == UINT_MAX)
            REPORT(0);
        count = 0;
    }
#endif
    uint lanes = min(warming.lanes, (uint)get_local_size(0));
    for (uint done = 0; done < count; done += lanes) {
        /* The test does nothing, but it keeps the load and waits for it. */
        if (thread < min(lanes, count - done) &&
            HOP(LINK_TO(chain_offset(&chain, start + warming.first + done + thread) -
                        warming.back_bytes)) == UINT_MAX)
            REPORT(0);
#if !DEVICE_IS_CPU /* whose blocks have one thread */
        /* On RDNA and on Intel's GPUs, a fence would empty the cache that is being warmed. */
        barrier(DEVICE_IS_NVIDIA ? CLK_GLOBAL_MEM_FENCE : 0);
#endif
    }
    if (!chosen || thread != 0 || rounds == 0)
        return;
    /* OpenCL lets a driver move a buffer between launches. Stale links must not be followed. */
    size_t link = HOP(LINK_TO(chain_offset(&chain, start)));
    if (link != LINK_TO(chain_offset(&chain, start + 1)))
        return;
    /* Unrolling these too would double the time to build, and the loop's counting overlaps with the load's latency. */
    NOT_UNROLLED for (uint i = 1; i < CHASE_ROUND_HOPS; i++)
        link = HOP(link);
    NOT_UNROLLED for (uint round = 1; round < rounds; round++)
        UNROLLED for (uint i = 0; i < CHASE_ROUND_HOPS; i++)
            link = HOP(link);
    REPORT((uint)OFFSET_OF(link));
}
