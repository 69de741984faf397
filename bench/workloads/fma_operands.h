/* The operands of the register kernels. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/register.h"

struct fma_operands {
    float *values;
};

/* A `prepare` hook for a probe whose state is a struct fma_operands. */
bool fma_operands_prepare(struct trial *trial);
/* Collects a kernel whose threads each add `round_operations` ones in a round. One operation is one
 * instruction of a warp, and it reads three 4-byte operands in each lane. */
bool fma_operands_collect(struct trial *trial, struct grid grid, uint32_t round_operations,
                          struct sample *sample);
