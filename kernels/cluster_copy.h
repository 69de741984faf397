/* Bulk copies that fill the shared memory of other blocks in a cluster. */
#pragma once

#include "kernels/data.h"

enum cluster_route {
    CLUSTER_MULTICAST, /* each block loads its share of a chunk from `source`, for all of them */
    CLUSTER_TO_NEXT,   /* each block keeps chunks of its own, and sends them in turn to the next */
    CLUSTER_IN_STEP,  /* each block loads all of that chunk for itself, once all are ready for it */
    CLUSTER_DRIFTING, /* the same, as soon as it is ready itself */
};

enum { CLUSTER_COPY_MAX_STAGES = 16, CLUSTER_COPY_STAGE_WARPS = 2, CLUSTER_COPY_OWN_CHUNKS = 2 };
/* Shared memory that a block needs beside its chunks, for barriers. */
enum { CLUSTER_COPY_EXTRA_SHARED_BYTES = 1024 };

/* In a round, each stage of each block receives one chunk. A block has an SM to itself, and
 * CLUSTER_COPY_STAGE_WARPS warps for each stage. */
struct cluster_copy_shape {
    enum cluster_route route;
    uint32_t cluster_blocks, stages;
    uint32_t chunk_bytes; /* a multiple of 16 * cluster_blocks */
    uint32_t chunk_count; /* in the source */
};

struct cluster_copies {
    struct buffer source; /* holds `data` */
    struct data data;
    struct cluster_copy_shape shape;
};

/* The chunks in a block's shared memory. */
static inline uint32_t cluster_copy_shared_chunks(struct cluster_copy_shape shape)
{
    return shape.stages + (shape.route == CLUSTER_TO_NEXT ? CLUSTER_COPY_OWN_CHUNKS : 0);
}

/* The chunks of the source that one stage receives, round after round. */
struct chunk_sequence {
    uint32_t chunk;             /* of the current round */
    uint32_t step, end, length; /* it wraps round within the `length` chunks before `end` */
};

HOST_AND_DEVICE struct chunk_sequence
chunk_sequence_of(struct cluster_copy_shape shape, uint32_t blocks, uint32_t block, uint32_t stage)
{
    uint32_t own = CLUSTER_COPY_OWN_CHUNKS;
    uint32_t clusters = blocks / shape.cluster_blocks;
    struct chunk_sequence to_next = {block * own, 1, (block + 1) * own, own};
    struct chunk_sequence multicast = {
        (stage * clusters + block / shape.cluster_blocks) % shape.chunk_count,
        shape.stages * clusters % shape.chunk_count, shape.chunk_count, shape.chunk_count};
    return shape.route == CLUSTER_TO_NEXT ? to_next : multicast;
}

HOST_AND_DEVICE void chunk_sequence_advance(struct chunk_sequence *sequence)
{
    sequence->chunk += sequence->step;
    if (sequence->chunk >= sequence->end)
        sequence->chunk -= sequence->length;
}

/* The checksum counts the vectors of 16 bytes that arrived right: of each chunk, all if
 * `check_all`, or else one for each lane. */
typedef void cluster_copies_launcher(struct gpu *gpu, struct grid grid,
                                     const struct cluster_copies *copies, bool check_all);
