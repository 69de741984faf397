/* Shared memory, accessed in any pattern of a warp's lanes. */
#pragma once

#include "kernels/data.h"

enum { SHARED_ROUND_ACCESSES = 32, SHARED_CHASE_COPIES = 3 };

struct shared_pattern {
    uint32_t offsets[MAX_WARP_LANES]; /* in bytes, each a multiple of `width` */
    uint32_t width;                   /* 1, 4, 8 or 16 bytes */
    uint32_t span_bytes; /* past the last offset; a multiple of 1024, so of every bank row */
    struct data data;
};

/* Every warp repeats the pattern. The checksum is the sum of all that was loaded. */
typedef void shared_loads_launcher(struct gpu *gpu, struct grid grid,
                                   const struct shared_pattern *pattern);
/* Each word of round r is data.first + r. The checksum is the sum of each thread's element after
 * the last round. The width is 4 or more. */
typedef void shared_stores_launcher(struct gpu *gpu, struct grid grid,
                                    const struct shared_pattern *pattern);
/* One warp hops round SHARED_CHASE_COPIES copies of the pattern, `span_bytes` apart. The checksum
 * is the sum of the offsets at which its lanes end. The width is 4 or more. */
typedef void shared_chase_launcher(struct gpu *gpu, struct grid grid,
                                   const struct shared_pattern *pattern);
