#include "kernels/sync.h"
#include "kernels/opencl/launch.h"

static void launch_shared_atomics(struct gpu *gpu, struct grid grid, uint32_t sharers)
{
    opencl_launch_timed(gpu, kernel_named("sync.cl", "shared_atomics"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_U32(sharers)));
}
OPENCL_LAUNCHER(shared_atomics, launch_shared_atomics);

static void launch_global_atomics(struct gpu *gpu, struct grid grid, uint32_t sharers,
                                  struct buffer counters, uint32_t sets)
{
    opencl_launch_timed(gpu, kernel_named("sync.cl", "global_atomics"), grid, SHORT_NO_ROUND,
                        ARGUMENTS(ARG_U32(sharers), ARG_BUFFER(counters), ARG_U32(sets)));
}
OPENCL_LAUNCHER(global_atomics, launch_global_atomics);

static void launch_barriers(struct gpu *gpu, struct grid grid)
{
    opencl_launch_timed(gpu, kernel_named("sync.cl", "barriers"), grid, SHORT_ONE_ROUND,
                        ARGUMENTS(ARG_U32(grid.threads)));
}
OPENCL_LAUNCHER(barriers, launch_barriers);

static void launch_pipe(struct gpu *gpu, struct grid grid, uint32_t bytes, uint32_t slots)
{
    opencl_launch_timed(gpu, kernel_named("sync.cl", "pipe_%u_%u", bytes, slots), grid,
                        SHORT_ONE_ROUND, ARGUMENTS(ARG_LOCAL((size_t)slots * bytes)));
}
OPENCL_LAUNCHER(pipe, launch_pipe);
