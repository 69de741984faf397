/* Multiply-adds at the peak rate of the arithmetic units. */
#pragma once

#include "kernels/api.h"

enum flops_type { FLOPS_FP32, FLOPS_FP64 };

enum { FLOPS_ROUND_OPERATIONS = 512 };

/* `operands` holds floats of value 1. Each multiply-add adds 1, and the checksum is their count. */
typedef void flops_launcher(struct gpu *gpu, struct grid grid, enum flops_type type,
                            struct buffer operands);
