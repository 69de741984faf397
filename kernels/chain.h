/* A pointer chain in closed form: one cycle through all its nodes, where any position is known
 * without walking there. So a grid can build it, a block can warm it, and the host can check it. */
#pragma once

#include "kernels/data.h"

/* One node lies in each of `nodes` cells of `stride_bytes`. */
struct chain {
    uint32_t nodes;
    uint64_t stride_bytes;
    uint32_t offset_bytes; /* of the node within its cell */
    uint32_t jitter_bytes; /* if set, the node lies at a random multiple of this within its cell */
    uint32_t in_order;     /* rather than shuffled; no bool, which an OpenCL kernel cannot take */
    uint32_t key;          /* of the shuffle and the jitter */
};

/* The byte offset of the node that a walk reaches after `position` hops. */
HOST_AND_DEVICE uint64_t chain_offset(const struct chain *chain, uint32_t position)
{
    position %= chain->nodes;
    uint32_t cell = chain->in_order ? position : permute(position, chain->nodes, chain->key);
    uint64_t offset = cell * chain->stride_bytes + chain->offset_bytes;
    if (!chain->jitter_bytes)
        return offset;
    uint64_t places = chain->stride_bytes / chain->jitter_bytes;
    return offset + (hash32(cell ^ chain->key) * places >> 32) * chain->jitter_bytes;
}
