/* 2D copies, and the call that sets memory. */
#include "harness/backend/opencl/driver.h"
#include "harness/backend/opencl/optional.h"

#include <string.h>

#define ORIGIN_OF(rows)                                         \
    ((const size_t[]){(rows).first.offset % (rows).pitch_bytes, \
                      (rows).first.offset / (rows).pitch_bytes, 0})

static cl_int copy_with_host(struct opencl_gpu *opencl, cl_int (*call)(CL_HOST_RECTANGLE),
                             struct rows device, struct rows host, const size_t *region)
{
    return call(opencl->queue, device.first.handle, false, ORIGIN_OF(device), (size_t[3]){0},
                region, device.pitch_bytes, 0, host.pitch_bytes, 0, host.first.host, 0, NULL,
                opencl_event(opencl));
}

static cl_int copy_on_device(struct opencl_gpu *opencl, struct rows to, struct rows from,
                             const size_t *region)
{
    return opencl->cl.EnqueueCopyBufferRect(
        opencl->queue, from.first.handle, to.first.handle, ORIGIN_OF(from), ORIGIN_OF(to), region,
        from.pitch_bytes, 0, to.pitch_bytes, 0, 0, NULL, opencl_event(opencl));
}

static cl_int copy_on_host(struct opencl_gpu *opencl, struct rows to, struct rows from,
                           const size_t *region)
{
    cl_int status = opencl->cl.Finish(opencl->queue);
    for (size_t row = 0; row < region[1]; row++)
        memcpy((char *)to.first.host + row * to.pitch_bytes,
               (const char *)from.first.host + row * from.pitch_bytes, region[0]);
    return status;
}

static void copy_rows(struct gpu *gpu, struct rows to, struct rows from, size_t row_bytes,
                      size_t count)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    const size_t region[] = {row_bytes, count, 1};
    cl_int status;
    if (to.first.host && from.first.host)
        status = copy_on_host(opencl, to, from, region);
    else if (from.first.host)
        status = copy_with_host(opencl, opencl->cl.EnqueueWriteBufferRect, to, from, region);
    else if (to.first.host)
        status = copy_with_host(opencl, opencl->cl.EnqueueReadBufferRect, from, to, region);
    else
        status = copy_on_device(opencl, to, from, region);
    opencl_check(opencl, status, "a 2D copy");
}

const struct row_operations opencl_rows = {copy_rows};

static void set_bytes(struct gpu *gpu, struct buffer to, uint8_t value, size_t bytes)
{
    struct opencl_gpu *opencl = opencl_of(gpu);
    uint8_t pattern[16];
    memset(pattern, value, sizeof pattern);
    /* Drivers store a pattern at a time, so a wide one is faster. */
    size_t pattern_bytes = (to.offset | bytes) % sizeof pattern ? 1 : sizeof pattern;
    opencl_check(opencl,
                 opencl->cl.EnqueueFillBuffer(opencl->queue, to.handle, pattern, pattern_bytes,
                                              to.offset, bytes, 0, NULL, opencl_event(opencl)),
                 "clEnqueueFillBuffer");
}

/* OpenCL has no 2D form. */
const struct memset_operations opencl_memsets = {.set_bytes = set_bytes};
