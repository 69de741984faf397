/* Texture objects and CUDA arrays. Each lasts until the point ends; one that cannot be made skips
 * it. */
#pragma once

#include "harness/measure/trial.h"

CUDA_API bool texture_over_words(struct trial *trial, void *words, size_t bytes, uint64_t *texture);
/* `width` is the bytes of a texel: one float or four. */
CUDA_API bool texture_over_floats(struct trial *trial, void *floats, size_t bytes, uint32_t width,
                                  uint64_t *texture);
/* Copies the square image into an array. Bilinear textures have normalised coordinates that wrap.
 */
CUDA_API bool texture_from_image(struct trial *trial, const void *texels, uint32_t side,
                                 uint32_t width, bool bilinear, uint64_t *texture);

struct array {
    void *handle;
    size_t row_bytes, rows;
};

CUDA_API bool array_create(struct trial *trial, size_t columns, size_t rows, uint32_t width,
                           struct array *array);
/* Queued in the default stream; the linear side has no padding. */
CUDA_API void array_copy_in(const struct array *array, const void *from);
CUDA_API void array_copy_out(const struct array *array, void *to);
