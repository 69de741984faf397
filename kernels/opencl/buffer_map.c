#include "kernels/buffer_map.h"
#include "kernels/opencl/launch.h"

#include <string.h>

/* Spares the driver from fetching what is about to be overwritten. */
enum { CL_MAP_WRITE_INVALIDATE_REGION = 1 << 2 };

static void copy_through_map(struct gpu *gpu, struct buffer to, struct buffer from, size_t bytes)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    struct buffer device = from.host ? to : from;
    cl_int status;
    void *mapped =
        opencl->cl.EnqueueMapBuffer(opencl->queue, device.handle, true,
                                    from.host ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ,
                                    device.offset, bytes, 0, NULL, NULL, &status);
    if (!opencl_check(opencl, status, "clEnqueueMapBuffer"))
        return;
    memcpy(to.host ? to.host : mapped, from.host ? from.host : mapped, bytes);
    opencl_check(
        opencl,
        opencl->cl.EnqueueUnmapMemObject(opencl->queue, device.handle, mapped, 0, NULL, NULL),
        "clEnqueueUnmapMemObject");
}
OPENCL_LAUNCHER(copy_through_map, copy_through_map);
