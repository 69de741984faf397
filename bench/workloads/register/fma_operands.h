/* The operands of the register kernels. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/register.h"

struct fma_operands {
    struct buffer values;
};

/* Fills device memory with floats of value 1, and sets the register file's limit. */
bool fma_operands_prepare(struct trial *trial, struct fma_operands *operands);
/* Collects a kernel whose threads each run `round_operations` multiply-adds in a round. One
 * operation is one instruction of a warp, and it reads three 4-byte operands in each lane. */
bool fma_operands_collect(struct trial *trial, struct grid grid, uint32_t round_operations,
                          struct sample *sample);
