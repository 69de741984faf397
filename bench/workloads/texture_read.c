#include "bench/workloads/texture_read.h"

#include "bench/cuda/textures.h"
#include "bench/workloads/stream.h"

bool texture_read_prepare(struct trial *trial, size_t bytes, bool cached)
{
    struct image *image = trial->state;
    *image = (struct image){.path = trial_u32(trial, "path"),
                            .walk = trial_u32(trial, "walk"),
                            .width = trial_u32(trial, "width"),
                            .step = (cached ? 1 : trial->device->sm_count) *
                                    (BLOCK_THREADS / WARP_LANES)};
    if (image->width == 8)
        return trial_skip(trial, "there are kernels for texels of 4 and 16 bytes");
    uint32_t side = 1;
    for (; side < IMAGE_MIN_SIDE || (size_t)side * side * image->width < bytes; side *= 2)
        image->side_shift++;
    bytes = (size_t)side * side * image->width;
    image->texels = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!image->texels)
        return false;
    launch_image_fill(image);
    trial_note(trial, "side", side);
    note_serving_level(trial, bytes);
    if (image->path == IMAGE_LINEAR)
        return texture_over_floats(trial, image->texels, bytes, image->width, &image->texture);
    return image->path < IMAGE_POINT ||
           texture_from_image(trial, image->texels, side, image->width,
                              image->path == IMAGE_BILINEAR, &image->texture);
}

bool texture_read_sample(struct trial *trial, struct sample *sample)
{
    struct image *image = trial->state;
    struct grid grid = trial_grid(trial, trial->device->sm_count, BLOCK_THREADS);
    launch_image_reads(grid, image);
    image->start += image->step * grid_rounds(grid);
    uint32_t floats =
        grid.blocks * grid.threads * grid_rounds(grid) * IMAGE_ROUND_TEXELS * (image->width / 4);
    sample->bytes = grid_timed_thread_rounds(grid) * IMAGE_ROUND_TEXELS * image->width;
    return trial_collect(trial, grid, floats * IMAGE_MEAN_VALUE, sample);
}
