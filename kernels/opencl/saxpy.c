#include "kernels/saxpy.h"
#include "kernels/opencl/launch.h"

enum { THREADS = 256 };

static void launch_fill(struct gpu *gpu, const struct saxpy *saxpy)
{
    size_t count = 4 * blocks_for(saxpy->count, 4);
    opencl_launch(gpu, kernel_named("saxpy.cl", "saxpy_inputs"),
                  (struct shape){blocks_for(count, THREADS), THREADS},
                  ARGUMENTS(ARG_BUFFER(saxpy->x), ARG_BUFFER(saxpy->y), ARG_U64(count),
                            ARG_U32(saxpy->seed)));
}
OPENCL_LAUNCHER(saxpy_fill, launch_fill);

static void launch_pass(struct gpu *gpu, const char *pass, struct buffer to, struct buffer left,
                        struct buffer right, size_t count)
{
    size_t vectors = blocks_for(count, 4);
    opencl_launch(gpu, kernel_named("saxpy.cl", "saxpy_%s", pass),
                  (struct shape){blocks_for(vectors, THREADS), THREADS},
                  ARGUMENTS(ARG_BUFFER(to), ARG_BUFFER(left), ARG_BUFFER(right), ARG_U64(vectors)));
}

static void launch_saxpy(struct gpu *gpu, const struct saxpy *saxpy, bool fused)
{
    if (fused) {
        launch_pass(gpu, "fused", saxpy->z, saxpy->x, saxpy->y, saxpy->count);
        return;
    }
    launch_pass(gpu, "fill", saxpy->scratch, saxpy->x, saxpy->y, saxpy->count);
    launch_pass(gpu, "multiply", saxpy->scratch, saxpy->scratch, saxpy->x, saxpy->count);
    launch_pass(gpu, "add", saxpy->z, saxpy->scratch, saxpy->y, saxpy->count);
}
OPENCL_LAUNCHER(saxpy, launch_saxpy);
