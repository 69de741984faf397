#include "kernels/constant.h"
#include "kernels/opencl/launch.h"

static void launch_chase(struct gpu *gpu, struct grid grid, struct buffer table,
                         const struct constant_chase *chase)
{
    opencl_launch_timed(gpu, kernel_named("constant.cl", "constant_chase"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_VALUE(table.handle), ARG_VALUE(*chase)));
}
OPENCL_LAUNCHER(constant_chase, launch_chase);

static void launch_loads(struct gpu *gpu, struct grid grid, struct buffer table, uint32_t bytes)
{
    opencl_launch_timed(gpu, kernel_named("constant.cl", "constant_loads"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_VALUE(table.handle), ARG_U32(bytes / 8), ARG_U32(0)));
}
OPENCL_LAUNCHER(constant_loads, launch_loads);
