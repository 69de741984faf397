#include "kernels/kernel_pipe.h"
#include "kernels/opencl/launch.h"

#include <dlfcn.h>
#include <stdio.h>

/* 0 where the device does not know the fact. */
static cl_uint fact_of(const struct opencl_gpu *opencl, cl_uint fact)
{
    cl_uint value = 0;
    opencl->cl.GetDeviceInfo(opencl->device, fact, sizeof value, &value, NULL);
    return value;
}

static void create_pipe(struct gpu *gpu, struct kernel_pipe *kernel_pipe)
{
    const struct opencl_gpu *opencl = opencl_of(gpu);
    cl_mem (*create)(cl_context, cl_ulong, cl_uint, cl_uint, const void *, cl_int *);
    *(void **)&create = dlsym(opencl->cl.library, "clCreatePipe");
    kernel_pipe->memory = (struct buffer){0};
    /* A driver of OpenCL 1.2 has no entry for the call, so the device is asked first. */
    if (create && fact_of(opencl, CL_DEVICE_PIPE_MAX_PACKET_SIZE) >= kernel_pipe->packet_bytes)
        kernel_pipe->memory.handle =
            create(opencl->context, 0, kernel_pipe->packet_bytes, kernel_pipe->packets, NULL, NULL);
}
OPENCL_LAUNCHER(kernel_pipe_create, create_pipe);

static struct kernel_name kernel_for(struct gpu *gpu, const char *end, uint32_t packet_bytes)
{
    struct kernel_name name = kernel_named("kernel_pipe.cl", "%s_%u", end, packet_bytes);
    /* Only a device of OpenCL 3.0 knows this fact, and it need not take OpenCL C 2.0. */
    snprintf(name.options, sizeof name.options, "-cl-std=CL%s",
             fact_of(opencl_of(gpu), CL_DEVICE_PIPE_SUPPORT) ? "3.0" : "2.0");
    return name;
}

static void launch_pipe(struct gpu *gpu, const struct kernel_pipe *kernel_pipe)
{
    struct shape shape = {kernel_pipe->packets / KERNEL_PIPE_THREADS, KERNEL_PIPE_THREADS};
    opencl_launch(gpu, kernel_for(gpu, "send", kernel_pipe->packet_bytes), shape,
                  ARGUMENTS(ARG_VALUE(kernel_pipe->memory.handle), ARG_VALUE(kernel_pipe->data)));
    opencl_launch(gpu, kernel_for(gpu, "receive", kernel_pipe->packet_bytes), shape,
                  ARGUMENTS(ARG_VALUE(kernel_pipe->memory.handle), ARG_BUFFER(kernel_pipe->sums)));
}
OPENCL_LAUNCHER(kernel_pipe, launch_pipe);
