/* Constant memory, and copies to and from symbols. */
#pragma once

#include "kernels/api.h"

enum { SYMBOL_BYTES = 65536, CONSTANT_ROUND_HOPS = 32, CONSTANT_ROUND_LOADS = 16 };

enum symbol { SYMBOL_CONSTANT, SYMBOL_DEVICE };

CUDA_API void copy_to_symbol(enum symbol symbol, const void *from, size_t bytes);
CUDA_API void copy_from_symbol(enum symbol symbol, void *to, size_t bytes);

/* The constant symbol holds a chain of byte offsets. Each lane starts at its own node and takes
 * `warm_hops` first. The checksum is the sum of the offsets at which the lanes end. */
struct constant_chase {
    uint32_t starts[WARP_LANES];
    uint32_t warm_hops;
};

CUDA_API void launch_constant_chase(struct grid grid, const struct constant_chase *chase);

/* All threads read the symbol's first `bytes` round and round, 8 bytes at a time; `bytes` is a
 * multiple of a round's. The checksum is the sum of all that was loaded. */
CUDA_API void launch_constant_loads(struct grid grid, uint32_t bytes);
