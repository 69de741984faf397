/* Reads of global memory in patterns that coalesce well or badly. */
#pragma once

#include "kernels/data.h"

enum { ACCESS_THREADS = 256, ACCESS_LINE_BYTES = 128 };

/* Element i of `count` lies in run i / 2^run_shift. Run r starts at element offset + r * pitch, or
 * at a random run's place if `shuffled`. After 2^lap_shift runs, the pattern starts over from the
 * buffer's next line, so that a wide pitch still reads more than the caches hold. Unless
 * `shuffled`, a run is one element, and no block straddles two laps. */
struct access_pattern {
    uint32_t width;  /* of an element: 1, 2, 4, 8 or 16 bytes */
    uint32_t loads;  /* that a thread has in flight: 1 or 4 */
    uint32_t rounds; /* of such loads in a thread, one after another; 1 if shuffled */
    uint32_t count;  /* a multiple of ACCESS_THREADS * loads * rounds */
    uint32_t run_shift, pitch, offset;
    uint32_t lap_shift, line_elements;
    uint32_t shuffled; /* 0 or 1; an OpenCL kernel takes no bool */
    uint32_t key;      /* of the shuffle */
};

struct access {
    struct buffer base; /* filled with `data`, which has no noise */
    struct data data;
    struct buffer mismatches; /* one word, which counts the threads that read something else */
    struct access_pattern pattern;
};

/* Where element `index` lies, counted in elements from `base`. */
HOST_AND_DEVICE uint64_t access_element(const struct access_pattern *pattern, bool shuffled,
                                        uint32_t index)
{
    uint32_t run = index >> pattern->run_shift;
    uint32_t within = index - (run << pattern->run_shift);
    if (shuffled)
        run = permute(run, pattern->count >> pattern->run_shift, pattern->key);
    uint32_t lap = run >> pattern->lap_shift;
    run -= lap << pattern->lap_shift;
    return (uint64_t)run * pattern->pitch +
           (lap * pattern->line_elements + pattern->offset + within);
}

typedef void access_launcher(struct gpu *gpu, const struct access *access);
