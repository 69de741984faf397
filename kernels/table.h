/* Rows of a table, gathered or scattered at random as by an embedding kernel; and strided stores.
 */
#pragma once

#include "kernels/access.h"
#include "kernels/row_lottery.h"

enum { TABLE_THREADS = 256, TABLE_ROUND_ACCESSES = 4, STRIDED_THREAD_STORES = 16 };

/* A warp moves about this much, if the rows allow. Much less would measure how fast blocks start,
 * and much more would leave SMs idle at the end of a launch. */
enum { TABLE_WARP_BYTES = 4096 };

/* Each warp draws `batch_rows` rows, moves them with its lanes side by side, and does so `batches`
 * times. */
struct table_shape {
    uint32_t width;        /* of an access: 4, 8 or 16 bytes */
    uint32_t row_accesses; /* in one row */
    uint32_t batch_rows;   /* at most a warp's lanes, and the fewest that fill TABLE_WARP_BYTES */
    uint32_t batches;
};

struct table_accesses {
    struct buffer table;
    struct data data; /* without noise */
    struct buffer mismatches;
    struct row_lottery lottery;
    struct table_shape shape;
    uint32_t blocks;
};

/* Reads the rows that are drawn, and counts the warps that find something other than `data`. */
typedef void gather_rows_launcher(struct gpu *gpu, const struct table_accesses *accesses);
/* Writes `data` to them. */
typedef void scatter_rows_launcher(struct gpu *gpu, const struct table_accesses *accesses);

/* Writes `data` to the pattern's elements from `first` on. They are 4 bytes or wider, and not
 * shuffled. */
typedef void strided_stores_launcher(struct gpu *gpu, const struct access *access, uint32_t first);
