#include "kernels/opencl/common.cl"
#include "kernels/saxpy.h"

kernel void saxpy_inputs(BUFFER(x), BUFFER(y), ulong count, uint seed)
{
    size_t index = get_global_id(0);
    if (index < count) {
        POINTER_TO(float, x)[index] = saxpy_input(seed, index, 0);
        POINTER_TO(float, y)[index] = saxpy_input(seed, index, 1);
    }
}

/* One element-wise pass. However many there are, each element counts two reads and one write. */
#define PASS_KERNEL(name, result)                                                    \
    kernel void saxpy_##name(BUFFER(to), BUFFER(left), BUFFER(right), ulong vectors) \
    {                                                                                \
        size_t i = get_global_id(0);                                                 \
        global const float4 *p = POINTER_TO(float4, left);                           \
        global const float4 *q = POINTER_TO(float4, right);                          \
        if (i < vectors)                                                             \
            POINTER_TO(float4, to)[i] = result;                                      \
    }

PASS_KERNEL(fill, (float4)(float)SAXPY_SCALE)
PASS_KERNEL(multiply, p[i] * q[i])
PASS_KERNEL(add, p[i] + q[i])
PASS_KERNEL(fused, (float)SAXPY_SCALE * p[i] + q[i])
