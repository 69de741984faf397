/* Reading a square image through the texture units, or past them. */
#pragma once

#include "kernels/api.h"

enum image_path { IMAGE_LOAD, IMAGE_READ_ONLY, IMAGE_LINEAR, IMAGE_POINT, IMAGE_BILINEAR };
/* The texels that 32 neighbouring threads read at once: 32 by 1, 1 by 32, or 8 by 4. */
enum image_walk { WALK_ROW, WALK_COLUMN, WALK_TILE };

enum {
    IMAGE_PATCH_THREADS = 32,
    IMAGE_ROUND_TEXELS = 8,
    IMAGE_MIN_SIDE = 32,
    IMAGE_MEAN_VALUE = 6
};

/* In a round, each IMAGE_PATCH_THREADS threads read one patch, with IMAGE_ROUND_TEXELS texels for
 * each. Group w of the grid starts at patch start + w and advances by `step`, round the image. Any
 * patch has the same sum. */
struct image {
    enum image_path path;
    enum image_walk walk;
    uint32_t width;      /* of a texel: 4 or 16 bytes of floats */
    uint32_t side_shift; /* the side is 2 to this power */
    struct buffer texels;
    uint64_t texture; /* for a bilinear read, with normalised coordinates that wrap */
    uint32_t start, step;
};

typedef void image_fill_launcher(struct gpu *gpu, const struct image *image);
/* The checksum is the sum of all components that were read. */
typedef void image_reads_launcher(struct gpu *gpu, struct grid grid, const struct image *image);
