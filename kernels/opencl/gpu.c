#include "kernels/opencl/gpu.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool opencl_fail(struct opencl_gpu *opencl, const char *format, ...)
{
    if (opencl->error[0])
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(opencl->error, sizeof opencl->error, format, arguments);
    va_end(arguments);
    opencl->error_is_refusal = false;
    return false;
}

static const char *error_name(cl_int status)
{
#define NAME(error) \
    case error:     \
        return #error
    switch (status) {
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_KERNEL_NAME);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_BUFFER_SIZE);
    default:
        return "an OpenCL error";
    }
#undef NAME
}

bool opencl_check(struct opencl_gpu *opencl, cl_int status, const char *call)
{
    return status == CL_SUCCESS ||
           opencl_fail(opencl, "%s: %s (%d)", call, error_name(status), status);
}

size_t opencl_most_threads(const struct opencl_gpu *opencl, cl_kernel kernel)
{
    size_t threads = SIZE_MAX;
    opencl->cl.GetKernelWorkGroupInfo(kernel, opencl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                      sizeof threads, &threads, NULL);
    return threads;
}

cl_event *opencl_event(struct opencl_gpu *opencl)
{
    if (!opencl->timing)
        return NULL;
    if (opencl->event_count == opencl->event_capacity) {
        opencl->event_capacity = 2 * opencl->event_capacity + 16;
        cl_event *events = reallocarray(opencl->events, opencl->event_capacity, sizeof(cl_event));
        if (!events)
            abort();
        opencl->events = events;
    }
    opencl->events[opencl->event_count] = NULL;
    return &opencl->events[opencl->event_count++];
}

double opencl_event_seconds(struct opencl_gpu *opencl, cl_event event)
{
    cl_ulong ns[2] = {0};
    for (cl_uint i = 0; i < 2; i++)
        opencl_check(opencl,
                     opencl->cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START + i,
                                                      sizeof *ns, &ns[i], NULL),
                     "clGetEventProfilingInfo");
    return 1e-9 * (double)(ns[1] - ns[0]);
}

void opencl_drop_events(struct opencl_gpu *opencl)
{
    for (size_t i = 0; i < opencl->event_count; i++)
        if (opencl->events[i])
            opencl->cl.ReleaseEvent(opencl->events[i]);
    opencl->event_count = 0;
    opencl->timing = false;
}
