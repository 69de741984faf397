/* Reads of global memory in patterns that coalesce well or badly. */
#pragma once

#include "kernels/data.h"

enum { ACCESS_THREADS = 256, ACCESS_LINE_BYTES = 128 };

/* Element i of `count` lies in run i / 2^run_shift. Run r starts at element offset + r * pitch, or
 * at a random run's place if `shuffled`. After 2^lap_shift runs, the pattern starts over from the
 * buffer's next line, so that a wide pitch still reads more than the caches hold. Unless
 * `shuffled`, a run is one element, and no block straddles two laps. */
struct access {
    void *base; /* filled with `data`, a bare ramp */
    struct data data;
    uint32_t *mismatches;
    uint32_t width;  /* of an element: 1, 2, 4, 8 or 16 bytes */
    uint32_t loads;  /* that a thread has in flight: 1 or 4 */
    uint32_t rounds; /* of such loads in a thread, one after another; 1 if shuffled */
    uint32_t count;  /* a multiple of ACCESS_THREADS * loads * rounds */
    uint32_t run_shift, pitch, offset;
    uint32_t lap_shift, line_elements;
    bool shuffled;
    uint32_t key;
};

HOST_AND_DEVICE uint64_t access_element(const struct access *access, bool shuffled, uint32_t index)
{
    uint32_t run = index >> access->run_shift;
    uint32_t within = index - (run << access->run_shift);
    if (shuffled)
        run = permute(run, access->count >> access->run_shift, access->key);
    uint32_t lap = run >> access->lap_shift;
    run -= lap << access->lap_shift;
    return (uint64_t)run * access->pitch + (lap * access->line_elements + access->offset + within);
}

CUDA_API void launch_access(const struct access *access);
