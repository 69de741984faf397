/* The facts that OpenCL gives only of a built kernel, and not of the device. */
#include "harness/backend/opencl/driver.h"

#include <dlfcn.h>
#include <string.h>

/* Intel's compiler chooses the lanes for each kernel. 0 if the driver does not tell. */
static size_t sub_group_lanes(const struct opencl_gpu *opencl, cl_kernel kernel, size_t threads)
{
    void *found = dlsym(opencl->cl.library, "clGetKernelSubGroupInfo");
    /* A loader has this function of OpenCL 2.1 even if the device's driver has not. */
    if (!found || !opencl_number(&opencl->cl, opencl->device, CL_DEVICE_MAX_NUM_SUB_GROUPS))
        return 0;
    cl_int (*get_info)(cl_kernel, cl_device_id, cl_uint, size_t, const void *, size_t, void *,
                       size_t *);
    memcpy((void *)&get_info, (const void *)&found, sizeof found);
    size_t lanes = 0;
    get_info(kernel, opencl->device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof threads,
             &threads, sizeof lanes, &lanes, NULL);
    return lanes;
}

/* Two kernels stand for all: the chase, which every run needs, and the loads from local memory,
 * where the lanes matter most. A kernel that allows still fewer threads has its points skipped. */
bool opencl_fit_to_kernels(struct opencl_gpu *opencl, struct device *device)
{
    /* NVIDIA's kernels are built to allow full blocks, and a CPU's blocks are small anyway. */
    if (opencl->is_nvidia || opencl->is_cpu)
        return true;
    cl_kernel chase = opencl_kernel(opencl, kernel_named("chase.cl", "chase"));
    cl_kernel loads = opencl_kernel(opencl, kernel_named("shared.cl", "loads_4"));
    if (!chase || !loads)
        return false;
    device->block_threads = opencl_power_of_two_within(
        smaller(opencl_most_threads(opencl, chase), opencl_most_threads(opencl, loads)),
        device->block_threads);
    size_t lanes = sub_group_lanes(opencl, loads, device->block_threads);
    device->warp_lanes =
        opencl_power_of_two_within(lanes > 1 ? lanes : device->warp_lanes,
                                   (unsigned)smaller(MAX_WARP_LANES, device->block_threads));
    /* Both numbers are compiled into the kernels. */
    if (device->block_threads != opencl->block_threads || device->warp_lanes != opencl->warp_lanes)
        opencl_release_programs(opencl);
    opencl->block_threads = device->block_threads;
    opencl->warp_lanes = device->warp_lanes;
    return true;
}
