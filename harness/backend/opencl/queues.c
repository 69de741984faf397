/* Further command queues. Other threads use them, so each keeps its own error. */
#include "harness/backend/opencl/driver.h"
#include "harness/backend/opencl/optional.h"

#include <stdlib.h>

struct queue {
    cl_command_queue commands;
    bool failed;
};

static bool create_queue(struct gpu *gpu, void **handle, struct failure *failure)
{
    const struct opencl_gpu *opencl = opencl_of(gpu);
    struct queue *queue = calloc(1, sizeof *queue);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (queue)
        queue->commands =
            opencl->cl.CreateCommandQueue(opencl->context, opencl->device, 0, &status);
    if (status != CL_SUCCESS) {
        free(queue);
        return FAIL(failure, "the driver refused a command queue (error %d)", status);
    }
    *handle = queue;
    return true;
}

static bool wait_for_queue(struct gpu *gpu, void *handle)
{
    const struct queue *queue = handle;
    return opencl_of(gpu)->cl.Finish(queue->commands) == CL_SUCCESS && !queue->failed;
}

static void destroy_queue(struct gpu *gpu, void *handle)
{
    struct queue *queue = handle;
    wait_for_queue(gpu, queue);
    opencl_of(gpu)->cl.ReleaseCommandQueue(queue->commands);
    free(queue);
}

static void copy_in_queue(struct gpu *gpu, void *handle, struct buffer to, struct buffer from,
                          size_t bytes)
{
    const struct cl *cl = &opencl_of(gpu)->cl;
    struct queue *queue = handle;
    /* Without the flush, a driver may hold the copy back until the wait. */
    if (opencl_enqueue_copy(cl, queue->commands, to, from, bytes, NULL) != CL_SUCCESS ||
        cl->Flush(queue->commands) != CL_SUCCESS)
        queue->failed = true;
}

const struct queue_operations opencl_queues = {create_queue, destroy_queue, copy_in_queue,
                                               wait_for_queue};
