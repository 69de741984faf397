/* An OpenCL library that presents PoCL's device as the GPU that the environment describes; see
 * cards.py. PoCL runs the kernels, so their results are still verified, but model.c times them. */
#include "kernels/chase.h"
#include "kernels/opencl/cl.h"
#include "reports/base/pool.h"
#include "tests/standin/model.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_KERNELS = 512, MAX_EVENTS = 4096 };

static struct cl real, standin;

static struct kernel {
    cl_kernel handle;
    struct launch launch;
} kernels[MAX_KERNELS];
static size_t kernel_count;

static struct event {
    cl_event handle;
    double ns;
} events[MAX_EVENTS];

static atomic_uint warp_lanes; /* of the latest build */

static cl_int answer(const void *value, size_t bytes, size_t room, void *out, size_t *out_bytes)
{
    if (out && room < bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, bytes);
    if (out_bytes)
        *out_bytes = bytes;
    return CL_SUCCESS;
}

/* STANDIN_FACT_1002 holds the answer to query 0x1002 in hexadecimal. An empty one is refused. */
static cl_int get_device_info(cl_device_id device, cl_uint fact, size_t room, void *out,
                              size_t *out_bytes)
{
    char variable[32];
    snprintf(variable, sizeof variable, "STANDIN_FACT_%04X", fact);
    const char *digits = getenv(variable);
    if (!digits)
        return real.GetDeviceInfo(device, fact, room, out, out_bytes);
    unsigned char value[256];
    size_t bytes = smaller(strlen(digits) / 2, sizeof value);
    for (size_t i = 0; i < bytes; i++)
        value[i] = (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    return bytes ? answer(value, bytes, room, out, out_bytes) : CL_INVALID_VALUE;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void *notify, void *context)
{
    const char *lanes = options ? strstr(options, "WARP_LANES=") : NULL;
    if (lanes)
        warp_lanes = (unsigned)strtoul(strchr(lanes, '=') + 1, NULL, 10);
    return real.BuildProgram(program, count, devices, options, notify, context);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    if (kernel_count == MAX_KERNELS)
        abort();
    struct kernel *kernel = &kernels[kernel_count++];
    snprintf(kernel->launch.name, sizeof kernel->launch.name, "%s", name);
    kernel->launch.warp_lanes = warp_lanes;
    return kernel->handle = real.CreateKernel(program, name, status);
}

/* The latest, since a released kernel's handle may be given out again. */
static struct launch *launch_of(cl_kernel handle)
{
    size_t i = kernel_count - 1;
    while (i > 0 && kernels[i].handle != handle)
        i--;
    return &kernels[i].launch;
}

static cl_int set_kernel_arg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    struct launch *launch = launch_of(kernel);
    if (value && index < MAX_ARGUMENTS && bytes <= MAX_ARGUMENT_BYTES)
        memcpy(launch->arguments[index], value, bytes);
    /* Warming changes no result, and would take most of a test's time. */
    bool is_warming = strcmp(launch->name, "chase") == 0 && index == CHASE_WARMING;
    return real.SetKernelArg(kernel, index, bytes, is_warming ? &(struct chase_warming){0} : value);
}

/* STANDIN_THREADS_name limits one kernel's groups, and STANDIN_THREADS all others. */
static size_t most_threads(cl_kernel kernel)
{
    char name[80];
    snprintf(name, sizeof name, "THREADS_%s", launch_of(kernel)->name);
    return (size_t)setting(setting(name, 0) > 0 ? name : "THREADS", 0);
}

static cl_int get_kernel_work_group_info(cl_kernel kernel, cl_device_id device, cl_uint fact,
                                         size_t room, void *out, size_t *out_bytes)
{
    enum { WORK_GROUP_SIZE = 0x11B0 };
    if (fact == WORK_GROUP_SIZE)
        return answer(&(size_t){most_threads(kernel)}, sizeof(size_t), room, out, out_bytes);
    return real.GetKernelWorkGroupInfo(kernel, device, fact, room, out, out_bytes);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint fact, size_t in_bytes,
                               const void *in, size_t room, void *out, size_t *out_bytes);
cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_uint fact, size_t in_bytes,
                               const void *in, size_t room, void *out, size_t *out_bytes)
{
    enum { MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033 };
    (void)kernel;
    (void)device;
    size_t lanes = (size_t)setting("SUB_GROUP", 0);
    /* A loader would call through a null pointer for a driver that lacks the function. */
    if (lanes == 0)
        abort();
    if (fact != MAX_SUB_GROUP_SIZE_FOR_NDRANGE || !in || in_bytes < sizeof(size_t))
        return CL_INVALID_VALUE;
    return answer(&lanes, sizeof lanes, room, out, out_bytes);
}

/* With NULL, a free entry. */
static struct event *event_of(cl_event handle)
{
    for (size_t i = 0; i < MAX_EVENTS; i++)
        if (events[i].handle == handle)
            return &events[i];
    return NULL;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                             const size_t *offset, const size_t *all, const size_t *threads,
                             cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    struct launch *launch = launch_of(kernel);
    launch->threads = threads[0] * (dimensions > 1 ? threads[1] : 1);
    launch->blocks = all[0] / threads[0];
    launch->rows = dimensions > 1 ? all[1] / threads[1] : 1;
    if (launch->threads > most_threads(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_int status = real.EnqueueNDRangeKernel(queue, kernel, dimensions, offset, all, threads,
                                              wait_count, waits, event);
    double ns = model_ns(launch);
    if (status == CL_SUCCESS && event && ns >= 0)
        *event_of(NULL) = (struct event){*event, ns};
    return status;
}

/* STANDIN_TIMER_RATE scales how long each command seems to take. */
static cl_int get_event_profiling_info(cl_event event, cl_uint fact, size_t room, void *out,
                                       size_t *out_bytes)
{
    cl_ulong start = 0;
    cl_ulong time = 0;
    real.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    cl_int status = real.GetEventProfilingInfo(event, fact, sizeof time, &time, NULL);
    if (status != CL_SUCCESS)
        return status;
    const struct event *modelled = event_of(event);
    double ns = modelled ? modelled->ns : (double)(time - start);
    if (fact == CL_PROFILING_COMMAND_END)
        time = start + (cl_ulong)(ns * setting("TIMER_RATE", 0));
    return answer(&time, sizeof time, room, out, out_bytes);
}

static cl_int release_event(cl_event event)
{
    struct event *modelled = event_of(event);
    if (modelled)
        modelled->handle = NULL;
    return real.ReleaseEvent(event);
}

static void look_up(void *function, const char *name)
{
    void *found = dlsym(real.library, name);
    memcpy(function, (const void *)&found, sizeof found);
}

/* The real loader is opened by its file's full name, since this library has the short one. */
__attribute__((constructor)) static void start(void)
{
    real.library = dlopen("libOpenCL.so.1.0.0", RTLD_NOW);
    if (!real.library)
        abort();
#define LOOK_UP(result, name, ...) look_up((void *)&real.name, "cl" #name);
    CL_FUNCTIONS(LOOK_UP)
    standin = real;
    standin.GetDeviceInfo = get_device_info;
    standin.BuildProgram = build_program;
    standin.CreateKernel = create_kernel;
    standin.SetKernelArg = set_kernel_arg;
    standin.GetKernelWorkGroupInfo = get_kernel_work_group_info;
    standin.EnqueueNDRangeKernel = enqueue_kernel;
    standin.GetEventProfilingInfo = get_event_profiling_info;
    standin.ReleaseEvent = release_event;
}

/* dlsym resolves each exported name to that member of `standin`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types take none. */
#define EXPORT(result, name, ...)                                           \
    __attribute__((used)) static result (*resolve##name(void))(__VA_ARGS__) \
    {                                                                       \
        return standin.name;                                                \
    }                                                                       \
    result cl##name(__VA_ARGS__) __attribute__((ifunc("resolve" #name)));
/* NOLINTEND(bugprone-macro-parentheses) */
CL_FUNCTIONS(EXPORT)
