/* OpenCL's one way to pin host memory: a buffer that the driver allocates on the host. */
#include "harness/backend/opencl/driver.h"
#include "harness/backend/opencl/optional.h"

static bool pin(struct gpu *gpu, struct pinned *pinned, struct failure *failure)
{
    if (pinned->pinning != PINNING_ALLOCATED)
        return FAIL(failure, "it needs %s, which OpenCL lacks",
                    pinned->pinning == PINNING_REGISTERED
                        ? "a call that is sure to pin existing memory"
                        : "write-combined memory");
    pinned->memory = opencl_allocate(gpu, MEMORY_PINNED, pinned->bytes);
    return buffer_exists(pinned->memory) || FAIL(failure, "the driver refused to pin the memory");
}

static void unpin(struct gpu *gpu, const struct pinned *pinned)
{
    opencl_free(gpu, MEMORY_PINNED, pinned->memory);
}

/* OpenCL tells only that the buffer is the driver's, and is mapped. */
static bool is_pinned(struct gpu *gpu, const struct pinned *pinned)
{
    (void)gpu;
    return pinned->memory.handle && pinned->memory.host;
}

const struct pinning_operations opencl_pinning = {pin, unpin, is_pinned};
