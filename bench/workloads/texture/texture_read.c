#include "bench/workloads/texture/texture_read.h"

#include "bench/workloads/common/textures.h"
#include "bench/workloads/global/stream.h"

static bool create_texture(struct trial *trial, struct image *image, uint32_t side, size_t bytes)
{
    struct texture_source source = {TEXTURE_FLOATS, image->texels, bytes, image->width};
    if (image->path != IMAGE_LINEAR) {
        source.kind = image->path == IMAGE_BILINEAR ? TEXTURE_BILINEAR : TEXTURE_POINT;
        source.array = (struct array){.columns = side, .rows = side, .texel_bytes = image->width};
        if (!array_create(trial, &source.array))
            return false;
        array_copy_in(trial, &source.array, image->texels);
    }
    return texture_create(trial, &source, &image->texture);
}

bool texture_read_prepare(struct trial *trial, struct image *image, size_t bytes, bool cached)
{
    *image = (struct image){.path = trial_u32(trial, "path"),
                            .walk = trial_u32(trial, "walk"),
                            .width = trial_u32(trial, "width"),
                            .step = (cached ? 1 : trial->device->sm_count) *
                                    (trial->device->block_threads / IMAGE_PATCH_THREADS)};
    if (image->width == 8)
        return trial_skip(trial, "there are kernels for texels of 4 and 16 bytes");
    uint32_t side = 1;
    for (; side < IMAGE_MIN_SIDE || (size_t)side * side * image->width < bytes; side *= 2)
        image->side_shift++;
    bytes = (size_t)side * side * image->width;
    image->texels = image->path == IMAGE_LINEAR ? texture_memory(trial, bytes)
                                                : trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!buffer_exists(image->texels))
        return false;
    LAUNCH(trial, image_fill, image);
    trial_note(trial, "side", side);
    note_serving_level(trial, bytes);
    return image->path < IMAGE_LINEAR || create_texture(trial, image, side, bytes);
}

bool texture_read_sample(struct trial *trial, struct image *image, struct sample *sample)
{
    struct grid grid = full_grid(trial);
    LAUNCH(trial, image_reads, grid, image);
    image->start += image->step * grid_rounds(grid);
    uint32_t floats =
        grid.blocks * grid.threads * grid_rounds(grid) * IMAGE_ROUND_TEXELS * (image->width / 4);
    sample->bytes = grid_timed_thread_rounds(grid) * IMAGE_ROUND_TEXELS * image->width;
    return trial_collect(trial, grid, floats * IMAGE_MEAN_VALUE, sample);
}
