#include "kernels/image.h"
#include "kernels/opencl/launch.h"

static void launch_fill(struct gpu *gpu, const struct image *image)
{
    enum { THREADS = 128 };
    uint32_t floats_shift = image->width == sizeof(float) ? 0 : 2;
    size_t floats = (size_t)1 << (floats_shift + 2 * image->side_shift);
    opencl_launch(
        gpu, kernel_named("image.cl", "image_fill"), (struct shape){floats / THREADS, THREADS},
        ARGUMENTS(ARG_BUFFER(image->texels), ARG_U32(floats_shift), ARG_U32(image->side_shift)));
}
OPENCL_LAUNCHER(image_fill, launch_fill);

static void launch_reads(struct gpu *gpu, struct grid grid, const struct image *image)
{
    static const char *const paths[] = {"load", "read_only", "linear", "point", "bilinear"};
    static const uint32_t warp_shifts[] = {[WALK_ROW] = 5, [WALK_COLUMN] = 0, [WALK_TILE] = 3};
    bool plain = image->path < IMAGE_LINEAR;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a texture's handle is its image. */
    cl_mem source = plain ? image->texels.handle : (void *)(uintptr_t)image->texture;
    /* A round in the short launch would leave its texels in the caches. */
    opencl_launch_timed(
        gpu, kernel_named("image.cl", "%s_%u", paths[image->path], image->width), grid,
        SHORT_NO_ROUND,
        ARGUMENTS(ARG_U32(image->side_shift), ARG_U32(image->walk == WALK_COLUMN ? 3 : 5),
                  ARG_U32(warp_shifts[image->walk]), ARG_U32(image->start), ARG_U32(image->step),
                  {sizeof(cl_mem), (const void *)&source},
                  {plain ? sizeof(uint64_t) : 0, &(uint64_t){image->texels.offset}}));
}
OPENCL_LAUNCHER(image_reads, launch_reads);
