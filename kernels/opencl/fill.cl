#include "kernels/opencl/common.cl"

kernel void fill(BUFFER(memory), ulong count, struct data data)
{
    ulong vector = get_global_id(0);
    if (4 * vector + 4 <= count)
        POINTER_TO(uint4, memory)[vector] = data_vector(data, vector);
    else
        for (ulong word = 4 * vector; word < count; word++)
            POINTER_TO(uint, memory)[word] = data_word(data, word);
}
