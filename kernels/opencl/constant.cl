#include "kernels/constant.h"
#include "kernels/opencl/common.cl"

/* Isolates constant latency: each word is the next one's byte offset. On NVIDIA's GPUs the start
 * depends on the thread, which keeps the chase off a datapath for values that a whole warp shares.
 * Other GPUs lack CAPABILITY_INDEXED_CONSTANTS: only a chase that all lanes share reaches AMD's
 * scalar cache, and any other goes through the vector L1. */
kernel void constant_chase(TIMED, constant char *table, struct constant_chase chase)
{
    uint offset = chase.starts[DEVICE_IS_NVIDIA || DEVICE_IS_CPU ? get_local_id(0) : 0];
    NOT_UNROLLED for (uint i = 0; i < chase.warm_hops; i++)
        offset = *(constant uint *)(table + offset);
    NOT_UNROLLED for (uint round = 0; round < rounds; round++)
        UNROLLED for (uint i = 0; i < CONSTANT_ROUND_HOPS; i++)
            offset = *(constant uint *)(table + offset);
    REPORT(offset);
}

/* Isolates indexed loads that a warp shares. The index moves in every round, and `zero` makes it
 * seem to depend on the thread. A load counts 8 bytes for each lane that receives them. */
kernel void constant_loads(TIMED, constant uint2 *table, uint count, uint zero)
{
    uint first = get_local_id(0) * zero;
    uint sum = 0;
    NOT_UNROLLED for (uint round = 0; round < rounds; round++) {
        UNROLLED for (uint i = 0; i < CONSTANT_ROUND_LOADS; i++) {
            uint2 value = (table + first)[i];
            sum += value.x + value.y;
        }
        first += CONSTANT_ROUND_LOADS;
        first = min(first, first - count);
    }
    REPORT(sum);
}
