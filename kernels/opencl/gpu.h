/* An open OpenCL device, as the launchers here and the operations in harness/backend/opencl see it.
 */
#pragma once

#include "kernels/api.h"
#include "kernels/opencl/cl.h"

#include <pthread.h>

/* The thread that builds ahead of need; see program.c. */
struct builder {
    const struct opencl_gpu *opencl;
    struct built_program *programs;
    pthread_t thread;
    bool started;
    _Atomic bool done, stop;
};

struct opencl_gpu {
    struct gpu gpu;
    struct cl cl;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    /* The kernels see these as WARP_LANES, BLOCK_THREADS, DEVICE_IS_CPU and DEVICE_IS_NVIDIA. */
    uint32_t warp_lanes, block_threads;
    bool is_cpu, is_nvidia;
    uint32_t sm_count;

    struct built_program *programs; /* see program.c */
    struct builder builder;
    /* Self-timed kernels add to these. The host subtracts what it last read, which saves a launch
     * to clear them, unless a kernel has added to them since. */
    cl_mem checksums;
    uint32_t read_checksums[MAX_TIMED_BLOCKS];
    bool checksums_are_read;
    /* The commands that are being timed, in order. */
    cl_event *events;
    size_t event_count, event_capacity;
    bool timing;
    double timed_share; /* of the rounds that a self-timed kernel's two launches differ by */
    uint32_t timed_blocks;
    double cpu_seconds[2]; /* of this process, during each of two launches that a CPU ran alone */
    char error[2048];      /* the first since the last wait; empty if there was none */
    bool error_is_refusal; /* see struct gpu */
};

static inline struct opencl_gpu *opencl_of(struct gpu *gpu)
{
    return (struct opencl_gpu *)gpu;
}

/* Keeps an error for the next wait, unless one is kept already. Returns false. */
bool opencl_fail(struct opencl_gpu *opencl, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Does that if `status`, which `call` returned, is an error. */
bool opencl_check(struct opencl_gpu *opencl, cl_int status, const char *call);

/* The largest block that the driver allows this kernel; SIZE_MAX if it does not say. */
size_t opencl_most_threads(const struct opencl_gpu *opencl, cl_kernel kernel);

/* The last argument of every command for the default queue: a place for its event while a timer
 * runs, and NULL otherwise. */
cl_event *opencl_event(struct opencl_gpu *opencl);
/* How long the command of a finished event ran. */
double opencl_event_seconds(struct opencl_gpu *opencl, cl_event event);
/* Stops timing, and releases the events. */
void opencl_drop_events(struct opencl_gpu *opencl);
