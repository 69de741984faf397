/* Reads of global memory in patterns that coalesce well or badly. */
#pragma once

#include "kernels/data.h"

enum { ACCESS_THREADS = 256 };

/* Element i of `count` lies in run i / 2^run_shift. Run r starts at element offset + r * pitch, or
 * at a random run's place if `shuffled`. */
struct access {
    void *base; /* filled with `data`, a bare ramp */
    struct data data;
    uint32_t *mismatches;
    uint32_t width; /* of an element: 1, 2, 4, 8 or 16 bytes */
    uint32_t loads; /* for each thread: 1 or 4 */
    uint32_t count; /* a multiple of ACCESS_THREADS * loads */
    uint32_t run_shift, pitch, offset;
    bool shuffled;
    uint32_t key;
};

HOST_AND_DEVICE uint64_t access_element(const struct access *access, bool shuffled, uint32_t index)
{
    uint32_t run = index >> access->run_shift;
    uint32_t within = index - (run << access->run_shift);
    if (shuffled)
        run = permute(run, access->count >> access->run_shift, access->key);
    return (uint64_t)run * access->pitch + access->offset + within;
}

CUDA_API void launch_access(const struct access *access);
