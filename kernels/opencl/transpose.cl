#include "kernels/opencl/common.cl"
#include "kernels/transpose.h"

/* Runs the statement that follows for this thread's rows of the tile at (top, left). */
#define FOR_ROWS(top, left)                                                    \
    UNROLLED for (uint step = 0, row = get_local_id(1); step < TRANSPOSE_TILE; \
                  step += TRANSPOSE_ROWS, row += TRANSPOSE_ROWS)               \
        if (top + row < side && left + column < side)

/* With no `pitch`, columns are written straight to global memory. Otherwise the tile is turned in
 * shared memory, in rows of that many words. Each word counts one read and one write. */
INLINE void transpose_tile(global uint *to, global const uint *from, uint side,
                           local uint *tile, uint pitch)
{
    uint top = get_group_id(1) * TRANSPOSE_TILE;
    uint left = get_group_id(0) * TRANSPOSE_TILE;
    uint column = get_local_id(0);
    from += (size_t)top * side + left;
    to += (size_t)left * side + top;
    if (pitch == 0) {
        FOR_ROWS(top, left) to[column * side + row] = from[row * side + column];
        return;
    }
    FOR_ROWS(top, left) tile[row * pitch + column] = from[row * side + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_ROWS(left, top) to[row * side + column] = tile[column * pitch + row];
}

/* The buffers are restrict, so that a thread can load all its words before it stores one. */
#define TRANSPOSE_KERNEL(name, pitch)                                                    \
    kernel void transpose_##name(global char *restrict to_memory, ulong to_offset,       \
                                 global char *restrict from_memory, ulong from_offset,   \
                                 uint side)                                              \
    {                                                                                    \
        local uint tile[TRANSPOSE_TILE * (TRANSPOSE_TILE + 1)];                          \
        transpose_tile(POINTER_TO(uint, to), POINTER_TO(uint, from), side, tile, pitch); \
    }

TRANSPOSE_KERNEL(naive, 0)
TRANSPOSE_KERNEL(tiled, TRANSPOSE_TILE)
TRANSPOSE_KERNEL(padded, TRANSPOSE_TILE + 1)
