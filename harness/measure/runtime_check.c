#include "harness/measure/runtime_check.h"

#include "kernels/ring_walk.h"
#include "reports/base/units.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { RING_BYTES = 16384, VECTORS = 4, ROUNDS = 16384, TRIES = 3 };

/* Good code is as fast as the library's, but it may land on a slower core of the same chip. */
static const double least_share = 0.25;

/* By CPU time, which other work on the machine does not lengthen. */
static double rate_since(clock_t start, double bytes)
{
    return bytes * CLOCKS_PER_SEC / (double)(clock() - start);
}

/* Sanitizers slow memchr down, but not rawmemchr. */
static double library_rate(void)
{
    static const char bytes[RING_BYTES] = {[RING_BYTES - 1] = 1};
    const char *volatile ring = bytes;
    clock_t start = clock();
    unsigned rounds = 0;
    while (rounds < ROUNDS && rawmemchr(ring, 1) != bytes)
        rounds++;
    return rate_since(start, (double)rounds * RING_BYTES);
}

/* NaN if the kernel does not run. */
static double kernel_rate(const struct session *session, struct buffer ring)
{
    struct gpu *gpu = session->gpu;
    struct grid grid = {1, session->device.block_threads, ROUNDS, session->device.warp_lanes};
    size_t chunk_bytes = ring_walk_chunk_bytes(VECTORS, grid.warp_lanes);
    struct ring_walk walk = {.base = ring,
                             .chunks = (uint32_t)(RING_BYTES / chunk_bytes),
                             .step = grid_warps(grid),
                             .vectors = VECTORS};
    clock_t start = clock();
    ((ring_walk_launcher *)backend_find_launcher(gpu->backend, "ring_walk"))(gpu, grid, &walk);
    if (!gpu->backend->collect(gpu, grid, &(struct sample){0}, &(uint32_t){0},
                               &(struct failure){0}))
        return NAN;
    return rate_since(start, grid_timed_warp_rounds(grid) * (double)chunk_bytes);
}

bool runtime_check(struct session *session, struct failure *failure)
{
    struct buffer ring = arena_take(&session->arena, MEMORY_DEVICE, RING_BYTES);
    double library = library_rate();
    /* The first try also builds the kernel. A lack of memory, or a build that fails, is left for
     * the probes to report. */
    double rate = buffer_exists(ring) ? 0 : NAN;
    for (int tries = 0; tries < TRIES && rate < least_share * library; tries++)
        rate = kernel_rate(session, ring);
    arena_reset(&session->arena);
    return !(rate < least_share * library) ||
           FAIL(failure,
                "a kernel from this runtime (%s) reads L1 at %s, and the C library at %s, so "
                "results would show its code and not the memory: use an optimizing runtime, such "
                "as PoCL (Debian's pocl-opencl-icd)",
                session->device.platform, units_format(rate, "B/s").text,
                units_format(library, "B/s").text);
}
