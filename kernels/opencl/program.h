/* The embedded .cl files, each built at the first use of one of its kernels. */
#pragma once

#include "kernels/opencl/gpu.h"

/* Each distinct file and options is one build, which takes a large part of a second. */
struct kernel_name {
    const char *file; /* in kernels/opencl, such as "stream.cl" */
    char function[48];
    char options[80]; /* for the compiler, such as "-DWORDS=64" */
};

/* The kernel in `file` whose name the format gives. */
struct kernel_name kernel_named(const char *file, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The device keeps the kernel until it closes. NULL after an error, which the next wait reports. */
cl_kernel opencl_kernel(struct opencl_gpu *opencl, struct kernel_name name);
void opencl_release_programs(struct opencl_gpu *opencl);

/* See struct backend. */
void opencl_start_building(struct gpu *gpu);
bool opencl_finish_building(struct gpu *gpu, bool wait);

/* Every kernels/NAME.h and kernels/opencl/NAME.cl, which the build embeds. A NULL path ends them.
 */
struct embedded_source {
    const char *path, *text;
};
extern const struct embedded_source embedded_sources[];
