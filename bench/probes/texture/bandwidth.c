#include "bench/workloads/texture_read.h"

static bool prepare(struct trial *trial)
{
    trial_set_limit(trial, on_chip_limit(trial));
    return texture_read_prepare(trial, 16 * KIB, true);
}

const struct probe texture_bandwidth_probe = {
    .name = "texture.bandwidth",
    .version = 1,
    .summary = "Texture bandwidth from the cache",
    .method =
        "Every SM reads a 16 KiB image of floats again and again: by plain or read-only loads, "
        "through a texture on linear memory, or from a 2D array with point or bilinear filtering. "
        "A warp reads 32 by 1, 1 by 32 or 8 by 4 texels at once. Each texel counts its bytes once.",
    .reading = "Plain loads win along rows and collapse along columns. 2D arrays are slower at "
               "best, but care less about direction.",
    .figure = FIGURE_BARS,
    .parameters = {IMAGE_PARAMETERS("4,16")},
    .metrics = {&metric_bandwidth},
    .findings = {{"texture.read_bandwidth", "Texture read bandwidth, cache hits",
                  .tolerance = TOLERANCE_CLOCKED, .at = "path=linear walk=row width=16"}},
    .sampling = {.sample_seconds = 200e-6},
    .state_bytes = sizeof(struct image),
    .prepare = prepare,
    .sample = texture_read_sample,
};
