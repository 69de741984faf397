/* Pointer chases through constant memory, by the lanes of one warp. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/chain.h"
#include "kernels/constant.h"

struct constant_chain {
    struct buffer table;
    struct chain chain;
    uint32_t lanes, distinct; /* lane i starts at position i % distinct */
};

/* Copies pinned memory to constant memory, and sets the `table` for the kernels' launchers. */
bool constants_upload(struct trial *trial, struct buffer *table, struct buffer from, size_t bytes);

/* Writes the chain into constant memory. */
bool constant_chain_prepare(struct trial *trial, struct constant_chain *constants,
                            struct chain chain, uint32_t lanes, uint32_t distinct);
bool constant_chain_sample(struct trial *trial, const struct constant_chain *constants,
                           struct sample *sample);
