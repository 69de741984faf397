/* Pointer chases through constant memory, by the lanes of one warp. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/chain.h"
#include "kernels/constant.h"

struct constant_chain {
    struct chain chain;
    uint32_t lanes, distinct; /* lane i starts at position i % distinct */
};

/* Writes the chain into the constant symbol. */
bool constant_chain_prepare(struct trial *trial, struct constant_chain *constants,
                            struct chain chain, uint32_t lanes, uint32_t distinct);
bool constant_chain_sample(struct trial *trial, const struct constant_chain *constants,
                           struct sample *sample);
