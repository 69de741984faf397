#include "kernels/cuda/data.cuh"
#include "kernels/transpose.h"

constexpr unsigned TILE = TRANSPOSE_TILE;
constexpr unsigned ROWS = TRANSPOSE_ROWS;

/* Calls `move(row, column)` for this thread's places in the tile at (top, left). */
template <class Move>
__device__ __forceinline__ void for_tile(uint32_t top, uint32_t left, uint32_t side, Move move)
{
#pragma unroll
    for (unsigned step = 0; step < TILE; step += ROWS)
        if (top + step + threadIdx.y < side && left + threadIdx.x < side)
            move(step + threadIdx.y, threadIdx.x);
}

/* Naive writes columns straight to global memory. Tiled turns the tile in shared memory, where a
 * column lies in one bank unless it is padded. Each word counts one read and one write. */
template <unsigned Method>
__global__ void transpose_kernel(uint32_t *__restrict__ to, const uint32_t *__restrict__ from,
                                 uint32_t side)
{
    uint32_t top = blockIdx.y * TILE;
    uint32_t left = blockIdx.x * TILE;
    from += size_t{top} * side + left;
    to += size_t{left} * side + top;
    if constexpr (Method == TRANSPOSE_NAIVE) {
        for_tile(top, left, side, [&](uint32_t row, uint32_t column) {
            to[column * side + row] = from[row * side + column];
        });
    } else {
        __shared__ uint32_t tile[TILE][Method == TRANSPOSE_PADDED ? TILE + 1 : TILE];
        for_tile(top, left, side, [&](uint32_t row, uint32_t column) {
            tile[row][column] = from[row * side + column];
        });
        __syncthreads();
        for_tile(left, top, side, [&](uint32_t row, uint32_t column) {
            to[row * side + column] = tile[column][row];
        });
    }
}

static void launch_transpose(gpu * /*gpu*/, transpose method, buffer to, buffer from, uint32_t side)
{
    dim3 blocks(blocks_for(side, TILE), blocks_for(side, TILE));
    with_constant<TRANSPOSE_NAIVE, TRANSPOSE_TILED, TRANSPOSE_PADDED>(method, [&](auto way) {
        transpose_kernel<way><<<blocks, dim3(TILE, ROWS)>>>(pointer_to<uint32_t>(to),
                                                            pointer_to<uint32_t>(from), side);
    });
}
CUDA_LAUNCHER(transpose, launch_transpose);
