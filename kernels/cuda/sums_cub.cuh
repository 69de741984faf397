/* CUB's reduction and scan, the yardstick. They have a file of their own because CUB is slow to
 * compile. */
#pragma once

#include "kernels/sums.h"

/* A struct sums, with pointers in place of its buffers. */
struct cuda_sums {
    sums_method method;
    uint32_t *to;
    const uint32_t *from;
    uint32_t count;
    void *scratch;
    size_t scratch_bytes;
};

/* Each returns the scratch bytes that it needs. Given no scratch, it does nothing else. */
size_t cub_reduce(cuda_sums sums);
size_t cub_scan(cuda_sums sums, bool inclusive);
