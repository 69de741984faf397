#include "kernels/shared.h"
#include "kernels/opencl/launch.h"

static void launch(struct gpu *gpu, const char *kind, struct grid grid,
                   const struct shared_pattern *pattern, size_t copies)
{
    opencl_launch_timed(gpu, kernel_named("shared.cl", "%s_%u", kind, pattern->width), grid,
                        SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_VALUE(*pattern), ARG_LOCAL(copies * pattern->span_bytes)));
}

static void launch_loads(struct gpu *gpu, struct grid grid, const struct shared_pattern *pattern)
{
    launch(gpu, "loads", grid, pattern, 1);
}
OPENCL_LAUNCHER(shared_loads, launch_loads);

static void launch_stores(struct gpu *gpu, struct grid grid, const struct shared_pattern *pattern)
{
    launch(gpu, "stores", grid, pattern, grid.threads / grid.warp_lanes);
}
OPENCL_LAUNCHER(shared_stores, launch_stores);

static void launch_chase(struct gpu *gpu, struct grid grid, const struct shared_pattern *pattern)
{
    launch(gpu, "chase", grid, pattern, SHARED_CHASE_COPIES);
}
OPENCL_LAUNCHER(shared_chase, launch_chase);
