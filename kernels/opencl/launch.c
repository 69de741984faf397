#include "kernels/opencl/launch.h"

#include <string.h>
#include <time.h>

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
    cl_int status = opencl->cl.EnqueueNDRangeKernel(opencl->queue, kernel, 2, NULL, all, threads, 0,
                                                    NULL, opencl_event(opencl));
    if (status == CL_INVALID_WORK_GROUP_SIZE && !opencl->error[0] &&
        threads[0] * threads[1] > opencl_most_threads(opencl, kernel)) {
        opencl_fail(opencl,
                    "it needs work-groups of %zu, and the driver allows the kernel %s at most %zu",
                    threads[0] * threads[1], name, opencl_most_threads(opencl, kernel));
        opencl->error_is_refusal = true;
    }
    opencl_check(opencl, status, name);
}

void opencl_launch(struct gpu *gpu, struct kernel_name name, struct shape shape,
                   const struct argument *arguments)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    cl_kernel kernel = opencl_kernel(opencl, name);
    if (kernel && set_arguments(opencl, kernel, name.function, 0, arguments))
        enqueue(opencl, kernel, name.function, shape);
}

/* The kernel with all its arguments set but those of TIMED, or NULL. */
static cl_kernel timed_kernel(struct opencl_gpu *opencl, const struct kernel_name *name,
                              const struct argument *arguments)
{
    enum { TIMED_PARAMETERS = 3 };
    cl_kernel kernel = opencl_kernel(opencl, *name);
    opencl_drop_events(opencl);
    return kernel && set_arguments(opencl, kernel, name->function, TIMED_PARAMETERS, arguments)
               ? kernel
               : NULL;
}

/* The launch of all the rounds adds to the first half of the checksums, and a shorter one to the
 * second. */
static void enqueue_rounds(struct opencl_gpu *opencl, cl_kernel kernel, const char *name,
                           struct grid grid, uint32_t rounds)
{
    uint32_t first_checksum = rounds == grid_rounds(grid) ? 0 : MAX_TIMED_BLOCKS;
    if (set_arguments(opencl, kernel, name, 0,
                      ARGUMENTS({sizeof(cl_mem), (const void *)&opencl->checksums},
                                ARG_U32(first_checksum), ARG_U32(rounds))))
        enqueue(opencl, kernel, name, (struct shape){grid.blocks, grid.threads});
}

/* Waits for a launch of one block on a CPU, and gives the CPU time of this process. Otherwise 0. */
static double finished_cpu_seconds(struct opencl_gpu *opencl, struct grid grid)
{
    if (!opencl->is_cpu || grid.blocks > 1)
        return 0;
    opencl_check(opencl, opencl->cl.Finish(opencl->queue), "clFinish");
    return (double)clock() / CLOCKS_PER_SEC;
}

static void clear_checksums(struct opencl_gpu *opencl)
{
    memset(opencl->read_checksums, 0, sizeof opencl->read_checksums);
    opencl_check(opencl,
                 opencl->cl.EnqueueFillBuffer(opencl->queue, opencl->checksums, &(uint32_t){0},
                                              sizeof(uint32_t), 0, sizeof opencl->read_checksums, 0,
                                              NULL, NULL),
                 "clEnqueueFillBuffer");
}

void opencl_launch_timed(struct gpu *gpu, struct kernel_name name, struct grid grid,
                         enum short_launch short_launch, const struct argument *arguments)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    cl_kernel kernel = timed_kernel(opencl, &name, arguments);
    if (!kernel)
        return;
    if (!opencl->checksums_are_read)
        clear_checksums(opencl);
    opencl->checksums_are_read = false;
    uint32_t short_rounds = short_launch == SHORT_ONE_ROUND;
    opencl->timed_share = (double)grid.iterations / (grid_rounds(grid) - short_rounds);
    opencl->timed_blocks = grid.blocks;
    opencl->timing = true;
    for (size_t i = 0; i < 2; i++) {
        double start = finished_cpu_seconds(opencl, grid);
        enqueue_rounds(opencl, kernel, name.function, grid, i ? grid_rounds(grid) : short_rounds);
        opencl->cpu_seconds[i] = finished_cpu_seconds(opencl, grid) - start;
    }
    opencl->timing = false;
}

void opencl_launch_no_round(struct gpu *gpu, struct kernel_name name, struct grid grid,
                            const struct argument *arguments)
{
    cl_kernel kernel = timed_kernel(opencl_of(gpu), &name, arguments);
    if (kernel)
        enqueue_rounds(opencl_of(gpu), kernel, name.function, grid, 0);
}
