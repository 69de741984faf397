#include "kernels/cuda/data.cuh"
#include "kernels/cuda/timed.cuh"
#include "kernels/image.h"

struct cuda_image {
    uint32_t width, side_shift;
    void *texels;
    uint64_t texture;
    uint32_t start, step;
};

/* The values are multiples of 4, so that the mean of four neighbours is exact. */
__global__ void image_fill_kernel(cuda_image image)
{
    size_t index = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    size_t texel = index / (image.width / 4);
    size_t value = (texel + (texel >> image.side_shift)) % 4 * 4;
    static_cast<float *>(image.texels)[index] = static_cast<float>(value);
}

__device__ __forceinline__ float sum_of(float texel)
{
    return texel;
}

__device__ __forceinline__ float sum_of(float4 texel)
{
    return (texel.x + texel.y) + (texel.z + texel.w);
}

template <class Texel, unsigned Path>
__device__ __forceinline__ Texel fetch(const cuda_image &image, uint32_t x, uint32_t y, unsigned dx,
                                       unsigned dy)
{
    uint32_t index = (y << image.side_shift) + x;
    uint32_t offset = (dy << image.side_shift) + dx;
    float u = static_cast<float>(x) + static_cast<float>(dx);
    float v = static_cast<float>(y) + static_cast<float>(dy);
    float scale = __uint_as_float((127 - image.side_shift) << 23);
    if constexpr (Path == IMAGE_LOAD)
        return __ldca(static_cast<const Texel *>(image.texels) + index + offset);
    else if constexpr (Path == IMAGE_READ_ONLY)
        return __ldg(static_cast<const Texel *>(image.texels) + index + offset);
    else if constexpr (Path == IMAGE_LINEAR)
        return tex1Dfetch<Texel>(image.texture, static_cast<int>(index + offset));
    else if constexpr (Path == IMAGE_POINT)
        return tex2D<Texel>(image.texture, u, v);
    else
        return tex2D<Texel>(image.texture, u * scale, v * scale);
}

/* Isolates the way to the image. A patch is 32 by 8 texels, or 8 by 32 for a column walk, and each
 * texel counts its bytes once, also where bilinear filtering at its corner blends four. */
template <class Texel, unsigned Path, unsigned Walk>
__global__ void __launch_bounds__(BLOCK_THREADS, 1) image_kernel(timed_grid grid, cuda_image image)
{
    constexpr unsigned PATCH_WIDTH_SHIFT = Walk == WALK_COLUMN ? 3 : 5;
    constexpr unsigned PATCH_HEIGHT_SHIFT = 8 - PATCH_WIDTH_SHIFT;
    constexpr unsigned WARP_WIDTH = Walk == WALK_ROW ? 32 : Walk == WALK_TILE ? 8 : 1;
    constexpr unsigned WARPS_ACROSS = (1 << PATCH_WIDTH_SHIFT) / WARP_WIDTH;
    uint32_t lane = threadIdx.x % WARP_LANES;
    uint32_t patch = image.start + (blockIdx.x * blockDim.x + threadIdx.x) / WARP_LANES;
    uint32_t mask = (1U << image.side_shift) - 1;
    uint32_t sum = 0;
    auto round = [&] {
        uint32_t along = patch << PATCH_WIDTH_SHIFT;
        uint32_t x = (along & mask) + lane % WARP_WIDTH;
        uint32_t y = ((along >> image.side_shift << PATCH_HEIGHT_SHIFT) & mask) + lane / WARP_WIDTH;
        float part = 0;
#pragma unroll
        for (unsigned i = 0; i < IMAGE_ROUND_TEXELS; i++)
            part += sum_of(fetch<Texel, Path>(image, x, y, i % WARPS_ACROSS * WARP_WIDTH,
                                              i / WARPS_ACROSS * (WARP_LANES / WARP_WIDTH)));
        sum += static_cast<uint32_t>(part);
        patch += image.step;
    };
    run_timed(grid, round, [&] { return sum; });
}

static cuda_image resolve(const image *image)
{
    return {image->width,   image->side_shift, cuda_address(image->texels),
            image->texture, image->start,      image->step};
}

static void launch_image_fill(gpu * /*gpu*/, const image *image)
{
    size_t floats = size_t{image->width / 4} << (2 * image->side_shift);
    image_fill_kernel<<<blocks_for(floats, 256), 256>>>(resolve(image));
}
CUDA_LAUNCHER(image_fill, launch_image_fill);

static void launch_image_reads(gpu *gpu, grid grid, const image *image)
{
    with_constant<IMAGE_LOAD, IMAGE_READ_ONLY, IMAGE_LINEAR, IMAGE_POINT, IMAGE_BILINEAR>(
        image->path, [&](auto path) {
            with_constant<WALK_ROW, WALK_COLUMN, WALK_TILE>(image->walk, [&](auto walk) {
                constexpr unsigned way = decltype(path)::value;
                if (image->width == sizeof(float))
                    image_kernel<float, way, walk>
                        <<<grid.blocks, grid.threads>>>(timed(gpu, grid), resolve(image));
                else
                    image_kernel<float4, way, walk>
                        <<<grid.blocks, grid.threads>>>(timed(gpu, grid), resolve(image));
            });
        });
}
CUDA_LAUNCHER(image_reads, launch_image_reads);
