#include "kernels/image.h"
#include "kernels/opencl/common.cl"

/* The values are multiples of 4, so that the mean of four neighbours is exact. */
kernel void image_fill(BUFFER(texels), uint floats_shift, uint side_shift)
{
    size_t texel = get_global_id(0) >> floats_shift;
    POINTER_TO(float, texels)[get_global_id(0)] = (texel + (texel >> side_shift)) % 4 * 4;
}

constant sampler_t point = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

/* For each path: the kernel's last parameters, and the texel at `place` plus `offset`. */
#define INDEX (((place.y << side_shift) + place.x) + ((offset.y << side_shift) + offset.x))
#define CORNER (convert_float2(place) + convert_float2(offset))
#define SOURCE_load BUFFER(texels)
#define FETCH_load(type) (float4)(POINTER_TO(const type, texels)[INDEX])
#define SOURCE_read_only global const char *restrict texels, ulong texels_offset
#define FETCH_read_only(type) (float4)(((global const type *)(texels + texels_offset))[INDEX])
#define SOURCE_linear read_only image1d_buffer_t image
#define FETCH_linear(type) read_imagef(image, (int)INDEX)
#define SOURCE_point read_only image2d_t image
#define FETCH_point(type) read_imagef(image, point, CORNER)
#define SOURCE_bilinear read_only image2d_t image
#define FETCH_bilinear(type) \
    read_imagef(image, bilinear, CORNER * as_float((127 - side_shift) << 23))

#define SUM_float(texel) (texel).x
#define SUM_float4(texel) (((texel).x + (texel).y) + ((texel).z + (texel).w))

/* Isolates the way to the image. A patch is 2^patch_shift texels wide, and its threads read
 * 2^warp_shift of them side by side. Each texel counts its bytes once, also where bilinear
 * filtering at its corner blends four. */
#define IMAGE_KERNEL(name, source, fetch, type)                                             \
    kernel void name(TIMED, uint side_shift, uint patch_shift, uint warp_shift, uint start, \
                     uint step, source)                                                     \
    {                                                                                       \
        uint lane = get_local_id(0) % IMAGE_PATCH_THREADS;                                  \
        uint2 own = (uint2)(lane & ((1U << warp_shift) - 1), lane >> warp_shift);           \
        uint patch = start + get_global_id(0) / IMAGE_PATCH_THREADS;                        \
        uint sum = 0;                                                                       \
        NOT_UNROLLED for (uint round = 0; round < rounds; round++, patch += step) {         \
            uint2 place = patch_corner(patch, patch_shift, side_shift) + own;               \
            float part = 0;                                                                 \
            UNROLLED for (uint i = 0; i < IMAGE_ROUND_TEXELS; i++) {                        \
                uint2 offset = offset_in_patch(i, patch_shift, warp_shift);                 \
                float4 texel = fetch(type);                                                 \
                part += SUM_##type(texel);                                                  \
            }                                                                               \
            sum += (uint)part;                                                              \
            KEEP_IN_STEP();                                                                 \
        }                                                                                   \
        REPORT(sum);                                                                        \
    }
#define IMAGE_KERNELS(path)                                    \
    IMAGE_KERNEL(path##_4, SOURCE_##path, FETCH_##path, float) \
    IMAGE_KERNEL(path##_16, SOURCE_##path, FETCH_##path, float4)

/* A patch has 256 texels. */
INLINE uint2 patch_corner(uint patch, uint patch_shift, uint side_shift)
{
    uint along = patch << patch_shift;
    return (uint2)(along, along >> side_shift << (8 - patch_shift)) & ((1U << side_shift) - 1);
}

/* Where in their patch the threads make read number `i`. */
INLINE uint2 offset_in_patch(uint i, uint patch_shift, uint warp_shift)
{
    return (uint2)((i << warp_shift) & ((1U << patch_shift) - 1),
                   (i >> (patch_shift - warp_shift)) * (IMAGE_PATCH_THREADS >> warp_shift));
}

IMAGE_KERNELS(load)
IMAGE_KERNELS(read_only)
IMAGE_KERNELS(linear)
IMAGE_KERNELS(point)
IMAGE_KERNELS(bilinear)
