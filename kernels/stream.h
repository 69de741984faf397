/* Streaming through global memory, one tile for each block, in launch order. */
#pragma once

#include "kernels/data.h"

enum stream_op { STREAM_READ, STREAM_WRITE, STREAM_COPY, STREAM_TRIAD };

enum { STREAM_TRIAD_SCALE = 3, STREAM_MAX_PASSES = 65535 };

/* Read: checks `a` against `data`. Write: a = data. Copy: a = b. Triad: a = b + 3 c. */
struct stream {
    enum stream_op op;
    struct buffer a, b, c;
    size_t bytes; /* of each array: a multiple of the tile, threads * vectors * 16 */
    struct data data;
    struct buffer mismatches; /* counts the threads that read something else */
    uint32_t threads;
    uint32_t vectors; /* 16-byte accesses for each thread and array: 1, 2, 4 or 8 */
    uint32_t passes;
    /* A hint for copy and triad: L2 should evict loaded lines last, and so written ones sooner. */
    bool keep_loads;
};

typedef void stream_launcher(struct gpu *gpu, const struct stream *stream);

enum staging { STAGING_PLAIN, STAGING_ASYNC, STAGING_BULK };

enum { STAGING_TILE_BYTES = 16384 };

/* A read that takes each tile through shared memory. It ignores `threads` and `vectors`. */
typedef void staged_read_launcher(struct gpu *gpu, const struct stream *stream,
                                  enum staging staging);
