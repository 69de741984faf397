/* What OpenCL tells of a compiled kernel. */
#pragma once

#include "kernels/opencl/program.h"

/* Sets `local_bytes` to CL_KERNEL_PRIVATE_MEM_SIZE. OpenCL does not count registers. */
static inline void opencl_resources(struct gpu *gpu, struct kernel_name name,
                                    struct kernel_resources *resources)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    cl_kernel kernel = opencl_kernel(opencl, name);
    cl_ulong bytes = 0;
    if (kernel)
        opencl_check(opencl,
                     opencl->cl.GetKernelWorkGroupInfo(kernel, opencl->device,
                                                       CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes,
                                                       &bytes, NULL),
                     "clGetKernelWorkGroupInfo");
    *resources = (struct kernel_resources){.local_bytes = (uint32_t)bytes};
}
