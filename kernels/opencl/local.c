#include "kernels/local.h"
#include "kernels/opencl/launch.h"
#include "kernels/opencl/resources.h"

static void launch_chase(struct gpu *gpu, struct grid grid, enum local_link link, uint32_t words)
{
    (void)link; /* LOCAL_INDEX */
    opencl_launch_timed(gpu, kernel_named("local.cl", "local_chase"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_U32(words)));
}
OPENCL_LAUNCHER(local_chase, launch_chase);

static void launch_loads(struct gpu *gpu, struct grid grid, uint32_t words, struct data data)
{
    opencl_launch_timed(gpu, kernel_named("local.cl", "local_loads"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_U32(words), ARG_VALUE(data)));
}
OPENCL_LAUNCHER(local_loads, launch_loads);

static void query_chase(struct gpu *gpu, enum local_link link, struct kernel_resources *resources)
{
    (void)link;
    opencl_resources(gpu, kernel_named("local.cl", "local_chase"), resources);
}
OPENCL_LAUNCHER(local_chase_resources, query_chase);

static void query_loads(struct gpu *gpu, struct kernel_resources *resources)
{
    opencl_resources(gpu, kernel_named("local.cl", "local_loads"), resources);
}
OPENCL_LAUNCHER(local_loads_resources, query_loads);
