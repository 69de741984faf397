/* A reduction sums each tile, then the sums. A scan does the same, scans the sums, and then scans
 * each tile from its sum. */
#include "kernels/sums.h"
#include "kernels/opencl/launch.h"

static struct kernel_name kernel_for(const struct sums *sums, const char *job)
{
    return kernel_named("sums.cl", "%s_%s", sums->method == SUMS_SIMPLE ? "simple" : "efficient",
                        job);
}

static uint32_t tiles_of(const struct sums *sums)
{
    return (uint32_t)blocks_for(sums->count, sums_tile_words(sums->method));
}

/* Returns the next, shorter problem: the sums of the tiles, at the start of the scratch. */
static struct sums sum_tiles(struct gpu *gpu, const struct sums *level)
{
    uint32_t tiles = tiles_of(level);
    struct buffer totals = tiles == 1 ? level->to : level->scratch;
    opencl_launch(gpu, kernel_for(level, "reduce"), (struct shape){tiles, SUMS_THREADS},
                  ARGUMENTS(ARG_BUFFER(totals), ARG_BUFFER(level->from), ARG_U32(level->count)));
    return (struct sums){level->method, level->to, totals, tiles,
                         buffer_at(level->scratch, 16 * blocks_for(tiles, 4))};
}

static void query_scratch_bytes(struct gpu *gpu, uint32_t count, size_t *bytes)
{
    (void)gpu;
    *bytes = 2 * sizeof(uint32_t) * blocks_for(count, SUMS_THREADS) + 256;
}
OPENCL_LAUNCHER(sums_scratch_bytes, query_scratch_bytes);

static void launch_reduce(struct gpu *gpu, const struct sums *sums)
{
    for (struct sums level = sum_tiles(gpu, sums); level.count > 1;)
        level = sum_tiles(gpu, &level);
}
OPENCL_LAUNCHER(reduce, launch_reduce);

/* NOLINTNEXTLINE(misc-no-recursion): each level is at least 256 times shorter. */
static void launch_scan(struct gpu *gpu, const struct sums *sums, bool inclusive)
{
    if (tiles_of(sums) > 1) {
        struct sums totals = sum_tiles(gpu, sums);
        totals.to = totals.from;
        launch_scan(gpu, &totals, false);
    }
    opencl_launch(gpu, kernel_for(sums, "scan"), (struct shape){tiles_of(sums), SUMS_THREADS},
                  ARGUMENTS(ARG_BUFFER(sums->to), ARG_BUFFER(sums->from), ARG_U32(sums->count),
                            ARG_BUFFER(sums->scratch), ARG_U32(inclusive)));
}
OPENCL_LAUNCHER(scan, launch_scan);
