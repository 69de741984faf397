#include "kernels/opencl/launch.h"

static bool set_arguments(struct opencl_gpu *opencl, cl_kernel kernel, const char *name,
                          cl_uint first, const struct argument *arguments)
{
    for (cl_uint i = 0; arguments && arguments[i].bytes; i++) {
        cl_int status =
            opencl->cl.SetKernelArg(kernel, first + i, arguments[i].bytes, arguments[i].value);
        if (!opencl_check(opencl, status, name))
            return false;
    }
    return true;
}

static void enqueue(struct opencl_gpu *opencl, cl_kernel kernel, const char *name,
                    struct shape shape)
{
    size_t threads[] = {shape.threads, shape.thread_rows ? shape.thread_rows : 1};
    size_t all[] = {shape.blocks * threads[0],
                    (shape.block_rows ? shape.block_rows : 1) * threads[1]};
    opencl_check(opencl,
                 opencl->cl.EnqueueNDRangeKernel(opencl->queue, kernel, 2, NULL, all, threads, 0,
                                                 NULL, opencl_event(opencl)),
                 name);
}

void opencl_launch(struct gpu *gpu, struct kernel_name name, struct shape shape,
                   const struct argument *arguments)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    cl_kernel kernel = opencl_kernel(opencl, name);
    if (kernel && set_arguments(opencl, kernel, name.function, 0, arguments))
        enqueue(opencl, kernel, name.function, shape);
}

void opencl_launch_timed(struct gpu *gpu, struct kernel_name name, struct grid grid,
                         enum short_launch short_launch, const struct argument *arguments)
{
    enum { TIMED_PARAMETERS = 3 };
    struct opencl_gpu *opencl = opencl_of(gpu);
    cl_kernel kernel = opencl_kernel(opencl, name);
    opencl_drop_events(opencl);
    if (!kernel || !set_arguments(opencl, kernel, name.function, TIMED_PARAMETERS, arguments))
        return;
    /* The long launch adds to the first `blocks` checksums, and the short one to the next. */
    opencl_check(opencl,
                 opencl->cl.EnqueueFillBuffer(opencl->queue, opencl->checksums, &(uint32_t){0},
                                              sizeof(uint32_t), 0, grid.blocks * sizeof(uint32_t),
                                              0, NULL, NULL),
                 "clEnqueueFillBuffer");
    uint32_t rounds[] = {short_launch == SHORT_ONE_ROUND, grid_rounds(grid)};
    opencl->timed_share = (double)grid.iterations / (rounds[1] - rounds[0]);
    opencl->timed_blocks = grid.blocks;
    opencl->timing = true;
    for (size_t i = 0; i < 2; i++)
        if (set_arguments(opencl, kernel, name.function, 0,
                          ARGUMENTS({sizeof(cl_mem), &opencl->checksums},
                                    ARG_U32(i ? 0 : grid.blocks), ARG_U32(rounds[i]))))
            enqueue(opencl, kernel, name.function, (struct shape){grid.blocks, grid.threads});
    opencl->timing = false;
}
