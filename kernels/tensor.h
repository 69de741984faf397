/* Tensor (TMA) copies of 2D tiles, between a row-major matrix and shared memory. */
#pragma once

#include "kernels/data.h"

enum { TENSOR_VECTOR_BYTES = 16, TENSOR_MAX_STAGES = 32, TENSOR_MAX_ROWS = 256 };
/* Shared memory that a block needs beside its stages: barriers, and the stages' alignment. */
enum { TENSOR_EXTRA_SHARED_BYTES = 1024 };

/* The matrix is cut into tiles, which are numbered from left to right and then downwards. */
struct tiling {
    uint32_t rows, row_bytes; /* of a tile; `row_bytes` is a multiple of 16 */
    uint32_t tiles_across;    /* in the matrix's width, which is exactly that many tiles */
    uint32_t tile_count;      /* a multiple of the grid's blocks */
    bool swizzled;            /* over a whole row, which must then be 32, 64 or 128 bytes */
};

/* Each warp of the grid owns one stage of shared memory, and keeps one copy in flight. A round is
 * as many tiles as there are warps. They start at `first_tile`, and wrap round at the last one. */
struct tensor_copies {
    struct buffer matrix;
    struct data data;
    struct tiling tiling;
    uint32_t first_tile;
    uint32_t lead_in_rounds; /* untimed, on top of the one that every self-timed kernel runs */
    /* If this word exists, any free stage takes the next tile, and the word counts them. Otherwise
     * block b of n takes tiles b, b + n, b + 2 n and so on. */
    struct buffer queue;
};

HOST_AND_DEVICE uint32_t tile_bytes(struct tiling tiling)
{
    return tiling.rows * tiling.row_bytes;
}

/* From one stage to the next. A swizzle repeats after eight rows, and must start there. */
HOST_AND_DEVICE uint32_t tile_stage_bytes(struct tiling tiling)
{
    uint32_t alignment = tiling.swizzled ? 8 * tiling.row_bytes : 128;
    return (tile_bytes(tiling) + alignment - 1) / alignment * alignment;
}

/* A tile's vectors of 16 bytes are numbered row by row. This is where one lies in its stage. */
HOST_AND_DEVICE uint32_t tile_vector_in_stage(struct tiling tiling, uint32_t vector)
{
    return tiling.swizzled ? vector ^ (vector / 8 & (tiling.row_bytes / TENSOR_VECTOR_BYTES - 1))
                           : vector;
}

/* Where it lies in the matrix, in vectors from its tile's corner. */
HOST_AND_DEVICE uint32_t tile_vector_in_matrix(struct tiling tiling, uint32_t vector)
{
    uint32_t row_vectors = tiling.row_bytes / TENSOR_VECTOR_BYTES;
    return vector / row_vectors * row_vectors * tiling.tiles_across + vector % row_vectors;
}

/* A tile's corner, in vectors from the start of the matrix. */
HOST_AND_DEVICE uint64_t tile_corner(struct tiling tiling, uint32_t tile)
{
    uint32_t column = tile % tiling.tiles_across;
    return ((uint64_t)(tile - column) * tiling.rows + column) *
           (tiling.row_bytes / TENSOR_VECTOR_BYTES);
}

/* Loads tiles of a matrix that holds `data`. The checksum counts the vectors that arrived right: of
 * each tile, all if `check_all`, or else one for each lane. `refusal` gets the driver's reason if
 * it cannot describe the matrix. */
typedef void tensor_loads_launcher(struct gpu *gpu, struct grid grid,
                                   const struct tensor_copies *copies, bool check_all,
                                   const char **refusal);
/* Stores the start of `data` to every tile. The checksum counts the tiles. */
typedef void tensor_stores_launcher(struct gpu *gpu, struct grid grid,
                                    const struct tensor_copies *copies, const char **refusal);
/* Adds to `mismatches` the vectors in the first `tiles` tiles that differ from such stores. */
typedef void stored_tiles_check_launcher(struct gpu *gpu, const struct tensor_copies *copies,
                                         uint32_t tiles, struct buffer mismatches);
