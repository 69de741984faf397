#include "kernels/opencl/common.cl"

/* Isolates spills: every value is live across the loop. Each starts at 1, from a load of its own,
 * so the compiler cannot know that they are equal. */
#define SPILL_KERNEL(live)                                                     \
    kernel void spill_##live(TIMED, BUFFER(operands))                          \
    {                                                                          \
        float one = POINTER_TO(float, operands)[get_local_id(0) % WARP_LANES]; \
        float x[live];                                                         \
        UNROLLED for (uint i = 0; i < live; i++)                               \
            x[i] = POINTER_TO(float, operands)[i];                             \
        NOT_UNROLLED for (uint round = 0; round < rounds; round++)             \
            UNROLLED for (uint i = 0; i < live; i++)                           \
                x[i] = x[i] * one + one;                                       \
        uint sum = -live;                                                      \
        UNROLLED for (uint i = 0; i < live; i++)                               \
            sum += (uint)x[i];                                                 \
        REPORT(sum);                                                           \
    }

/* One for each of SPILL_LIVE_VALUES. */
SPILL_KERNEL(16)
SPILL_KERNEL(32)
SPILL_KERNEL(48)
SPILL_KERNEL(56)
SPILL_KERNEL(64)
SPILL_KERNEL(72)
SPILL_KERNEL(80)
SPILL_KERNEL(96)
SPILL_KERNEL(128)
SPILL_KERNEL(192)
