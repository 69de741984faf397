/* Reduction and scan of 32-bit words, at any length below 2^31. */
#pragma once

#include "kernels/api.h"

enum sums_method { SUMS_SIMPLE, SUMS_EFFICIENT, SUMS_CUB };

enum { SUMS_THREADS = 256, SUMS_VECTORS = 4 };

/* The words that one block sums: one for each thread, or SUMS_VECTORS 16-byte vectors. */
static inline uint32_t sums_tile_words(enum sums_method method)
{
    return method == SUMS_SIMPLE ? SUMS_THREADS : SUMS_THREADS * SUMS_VECTORS * 4;
}

struct sums {
    enum sums_method method;
    struct buffer to; /* one word for a reduction */
    struct buffer from;
    uint32_t count;
    struct buffer scratch;
    size_t scratch_bytes; /* as the query below gives them */
};

/* The scratch memory that any method needs for `count` words. */
typedef void sums_scratch_bytes_launcher(struct gpu *gpu, uint32_t count, size_t *bytes);
typedef void reduce_launcher(struct gpu *gpu, const struct sums *sums);
typedef void scan_launcher(struct gpu *gpu, const struct sums *sums, bool inclusive);
