/* Tensor (TMA) copies of tiles, by resident blocks that circle a matrix and time themselves. */
#pragma once

#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"
#include "kernels/tensor.h"

/* The matrix is this wide, or as much less as whole tiles leave: 4096 values of 16 bits. */
enum { TILE_MATRIX_PITCH_BYTES = 8192 };

#define TILE_ROWS_PARAMETER(...)                                                                 \
    {                                                                                            \
        .name = "rows", .unit = "count", .help = "rows in a tile", .scale = SCALE_LOG, .min = 1, \
        .max = TENSOR_MAX_ROWS, __VA_ARGS__                                                      \
    }
#define TILE_ROW_PARAMETER(...)                                                               \
    BYTES_PARAMETER("row", .help = "bytes in each row of a tile", .min = TENSOR_VECTOR_BYTES, \
                    .max = 1024, .grain = TENSOR_VECTOR_BYTES, __VA_ARGS__)

struct tile_shape {
    uint32_t rows, row_bytes, stages;
    bool swizzled;
    bool queued; /* see `queue` in struct tensor_copies */
};

struct tile_copies {
    struct tensor_copies copies;
    struct buffer queue;
    bool stores, in_dram;
    uint32_t blocks, stages;
    size_t matrix_bytes;
    uint64_t copied_bytes; /* by all launches so far */
};

/* Fills a matrix that `level` holds, for a block on each SM. */
bool tile_copies_prepare(struct trial *trial, struct tile_copies *tiles, enum stream_op op,
                         enum level level);
/* The same for fewer blocks. In L2, the matrix then has `most_l2_bytes` at most. */
bool tile_copies_prepare_for(struct trial *trial, struct tile_copies *tiles, enum stream_op op,
                             enum level level, uint32_t blocks, size_t most_l2_bytes);
/* Cuts the matrix into tiles; it may be cut anew between samples. Stages that exceed a block's
 * shared memory clip the point. */
bool tile_copies_choose_shape(struct trial *trial, struct tile_copies *tiles,
                              struct tile_shape shape);
/* An operation is one tile. */
bool tile_copies_sample(struct trial *trial, struct tile_copies *tiles, struct sample *sample);
/* Checks every word that was stored, or every word of several rounds of loads. */
bool tile_copies_verify(struct trial *trial, struct tile_copies *tiles);
