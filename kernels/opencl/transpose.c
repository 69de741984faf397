#include "kernels/transpose.h"
#include "kernels/opencl/launch.h"

static void launch_transpose(struct gpu *gpu, enum transpose method, struct buffer to,
                             struct buffer from, uint32_t side)
{
    static const char *const methods[] = {"naive", "tiled", "padded"};
    size_t tiles = blocks_for(side, TRANSPOSE_TILE);
    opencl_launch(gpu, kernel_named("transpose.cl", "transpose_%s", methods[method]),
                  (struct shape){tiles, TRANSPOSE_TILE, tiles, TRANSPOSE_ROWS},
                  ARGUMENTS(ARG_BUFFER(to), ARG_BUFFER(from), ARG_U32(side)));
}
OPENCL_LAUNCHER(transpose, launch_transpose);
