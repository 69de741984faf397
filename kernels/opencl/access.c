#include "kernels/access.h"
#include "kernels/opencl/launch.h"

static void launch_access(struct gpu *gpu, const struct access *access)
{
    const struct access_pattern *pattern = &access->pattern;
    uint32_t blocks = pattern->count / (ACCESS_THREADS * pattern->loads * pattern->rounds);
    opencl_launch(gpu,
                  kernel_named("access.cl", "%s_%u_%u", pattern->shuffled ? "shuffled" : "strided",
                               pattern->width, pattern->loads),
                  (struct shape){blocks, opencl_threads(gpu, ACCESS_THREADS)},
                  ARGUMENTS(ARG_BUFFER(access->base), ARG_VALUE(access->data), ARG_VALUE(*pattern),
                            ARG_BUFFER(access->mismatches)));
}
OPENCL_LAUNCHER(access, launch_access);
