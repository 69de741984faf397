/* Chains in constant memory. A probe that uses these has a struct constant_chain as its state. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/chain.h"
#include "kernels/constant.h"

struct constant_chain {
    struct chain chain;
    uint32_t lanes, distinct; /* lane i starts at position i % distinct */
};

/* Writes the chain into the constant symbol. */
bool constant_chain_prepare(struct trial *trial, struct chain chain, uint32_t lanes,
                            uint32_t distinct);
bool constant_chain_sample(struct trial *trial, struct sample *sample);
