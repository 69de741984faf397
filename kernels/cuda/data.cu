#include "kernels/cuda/data.cuh"

__global__ void fill_kernel(uint32_t *words, size_t count, data data)
{
    size_t vector = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (4 * vector + 4 <= count)
        reinterpret_cast<uint4 *>(words)[vector] = data_vector(data, vector);
    else
        for (size_t word = 4 * vector; word < count; word++)
            words[word] = data_word(data, word);
}

static void launch_fill(gpu * /*gpu*/, buffer memory, size_t bytes, data data)
{
    constexpr uint32_t threads = 512;
    fill_kernel<<<blocks_for(bytes, threads * sizeof(uint4)), threads>>>(
        pointer_to<uint32_t>(memory), bytes / 4, data);
}
CUDA_LAUNCHER(fill, launch_fill);
