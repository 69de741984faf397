#include "kernels/opencl/common.cl"
#include "kernels/stream.h"

/* As opencl_threads(gpu, 256) in the launcher. */
#define THREADS (DEVICE_IS_CPU ? 1 : BLOCK_THREADS < 256 ? BLOCK_THREADS : 256)

/* A block brings one tile into local memory, and then checks every word of it there. Each thread
 * checks what another one brought, so the compiler cannot keep the words in registers. */
kernel void staged_read(BUFFER(a), struct data data, BUFFER(mismatches))
{
    enum { VECTORS = STAGING_TILE_BYTES / 16 };
    local uint4 tile[VECTORS];
    ulong first = get_group_id(0) * (ulong)VECTORS;
    for (uint i = 0; i < VECTORS; i += THREADS)
        tile[i + get_local_id(0)] = POINTER_TO(uint4, a)[first + i + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint difference = 0;
    for (uint i = 0; i < VECTORS; i += THREADS) {
        uint other = i + THREADS - 1 - get_local_id(0);
        difference += sum_of(tile[other]) - data_sum(data, 4 * (first + other), 4);
    }
    if (difference)
        atomic_inc(POINTER_TO(uint, mismatches));
}
