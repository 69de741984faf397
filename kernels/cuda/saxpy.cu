#include "kernels/cuda/data.cuh"
#include "kernels/saxpy.h"

constexpr unsigned THREADS = 256;

enum pass { PASS_FILL, PASS_MULTIPLY, PASS_ADD, PASS_FUSED };

__global__ void saxpy_fill_kernel(float *x, float *y, size_t count, uint32_t seed)
{
    size_t index = size_t{blockIdx.x} * THREADS + threadIdx.x;
    if (index < (count + 3) / 4 * 4) {
        x[index] = saxpy_input(seed, index, 0);
        y[index] = saxpy_input(seed, index, 1);
    }
}

template <unsigned Pass> __device__ __forceinline__ float apply(float p, float q)
{
    constexpr float a = SAXPY_SCALE;
    return Pass == PASS_FILL       ? a
           : Pass == PASS_MULTIPLY ? p * q
           : Pass == PASS_ADD      ? p + q
                                   : a * p + q;
}

/* One element-wise pass. However many there are, each element counts two reads and one write. */
template <unsigned Pass>
__global__ void saxpy_kernel(float4 *to, const float4 *left, const float4 *right, size_t vectors)
{
    size_t index = size_t{blockIdx.x} * THREADS + threadIdx.x;
    if (index >= vectors)
        return;
    float4 p = Pass == PASS_FILL ? float4{} : left[index];
    float4 q = Pass == PASS_FILL ? float4{} : right[index];
    to[index] = make_float4(apply<Pass>(p.x, q.x), apply<Pass>(p.y, q.y), apply<Pass>(p.z, q.z),
                            apply<Pass>(p.w, q.w));
}

template <unsigned Pass> static void launch_pass(buffer to, buffer left, buffer right, size_t count)
{
    size_t vectors = (count + 3) / 4;
    saxpy_kernel<Pass><<<blocks_for(vectors, THREADS), THREADS>>>(
        pointer_to<float4>(to), pointer_to<float4>(left), pointer_to<float4>(right), vectors);
}

static void launch_saxpy_fill(gpu * /*gpu*/, const saxpy *saxpy)
{
    saxpy_fill_kernel<<<blocks_for(saxpy->count, THREADS), THREADS>>>(
        pointer_to<float>(saxpy->x), pointer_to<float>(saxpy->y), saxpy->count, saxpy->seed);
}
CUDA_LAUNCHER(saxpy_fill, launch_saxpy_fill);

static void launch_saxpy(gpu * /*gpu*/, const saxpy *saxpy, bool fused)
{
    if (fused) {
        launch_pass<PASS_FUSED>(saxpy->z, saxpy->x, saxpy->y, saxpy->count);
        return;
    }
    launch_pass<PASS_FILL>(saxpy->scratch, {}, {}, saxpy->count);
    launch_pass<PASS_MULTIPLY>(saxpy->scratch, saxpy->scratch, saxpy->x, saxpy->count);
    launch_pass<PASS_ADD>(saxpy->z, saxpy->scratch, saxpy->y, saxpy->count);
}
CUDA_LAUNCHER(saxpy, launch_saxpy);
