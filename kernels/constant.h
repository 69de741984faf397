/* Constant memory, and copies to and from symbols. */
#pragma once

#include "kernels/api.h"

enum { SYMBOL_BYTES = 65536, CONSTANT_ROUND_HOPS = 32, CONSTANT_ROUND_LOADS = 16 };

/* Two arrays of SYMBOL_BYTES that belong to the kernels: in constant and in global memory. */
enum symbol { SYMBOL_CONSTANT, SYMBOL_DEVICE };

/* `from` and `to` are host memory. */
typedef void copy_to_symbol_launcher(struct gpu *gpu, enum symbol symbol, struct buffer from,
                                     size_t bytes);
typedef void copy_from_symbol_launcher(struct gpu *gpu, enum symbol symbol, struct buffer to,
                                       size_t bytes);

/* The kernels below read the constant symbol. A back end without symbols has them read `table`, a
 * whole allocation of SYMBOL_BYTES, as constant memory. */

/* Constant memory holds a chain of byte offsets. Each lane starts at its own node and takes
 * `warm_hops` first. The checksum is the sum of the offsets at which the lanes end. */
struct constant_chase {
    uint32_t starts[MAX_WARP_LANES];
    uint32_t warm_hops;
};

typedef void constant_chase_launcher(struct gpu *gpu, struct grid grid, struct buffer table,
                                     const struct constant_chase *chase);

/* All threads read the first `bytes` round and round, 8 bytes at a time; `bytes` is a
 * multiple of a round's. The checksum is the sum of all that was loaded. */
typedef void constant_loads_launcher(struct gpu *gpu, struct grid grid, struct buffer table,
                                     uint32_t bytes);
