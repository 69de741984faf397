#include "kernels/launches.h"
#include "kernels/opencl/launch.h"

static void launch_empty(struct gpu *gpu, struct buffer counter)
{
    /* Not kernel_named, whose formatting would be timed. */
    static const struct kernel_name name = {"sync.cl", "empty"};
    opencl_launch(gpu, name, (struct shape){1, 1}, ARGUMENTS(ARG_BUFFER(counter)));
}
OPENCL_LAUNCHER(empty, launch_empty);
