/* What the files of the OpenCL back end share. */
#pragma once

#include "harness/backend/backend.h"
#include "kernels/opencl/program.h"

extern const struct backend opencl_backend;

/* A device of any platform, with the loader that found it. */
struct opencl_device {
    struct cl cl;
    cl_device_id id;
};

/* discover.c. Devices are numbered through all platforms, in the loader's order. */
bool opencl_count(unsigned *count, struct failure *failure);
bool opencl_find(unsigned index, struct opencl_device *found, struct failure *failure);
const char *opencl_advice(void);

/* describe.c. A fact that the device does not give is 0. */
bool opencl_describe(unsigned index, struct device *device, struct failure *failure);
uint64_t opencl_number(const struct cl *cl, cl_device_id id, cl_uint fact);
bool opencl_has_extension(const struct cl *cl, cl_device_id id, const char *name);
unsigned opencl_power_of_two_within(uint64_t value, unsigned most);

/* timer_check.c and kernel_limits.c, for a device that is being opened. They keep their errors in
 * it. The second corrects the device's block size and lanes. */
bool opencl_check_timer(struct opencl_gpu *opencl);
bool opencl_fit_to_kernels(struct opencl_gpu *opencl, struct device *device);

/* pocl.c. The first comes before the loader is opened. The second gives each of an open device's
 * threads a CPU of its own: Linux would often run those of a short launch on one, in turn. */
void pocl_configure(void);
void pocl_pin_threads(const struct device *device);

/* gpu.c: the core operations of struct backend. */
struct gpu *opencl_open(unsigned index, struct device *device, struct pool *pool,
                        struct failure *failure);
void opencl_close(struct gpu *gpu);
struct buffer opencl_allocate(struct gpu *gpu, enum memory kind, size_t bytes);
void opencl_free(struct gpu *gpu, enum memory kind, struct buffer memory);
void opencl_copy(struct gpu *gpu, struct buffer to, struct buffer from, size_t bytes);
bool opencl_wait(struct gpu *gpu, struct failure *failure);
bool opencl_is_lost(struct gpu *gpu);
void opencl_start_timer(struct gpu *gpu, double head_start_seconds);
bool opencl_stop_timer(struct gpu *gpu, double *seconds, struct failure *failure);
bool opencl_collect(struct gpu *gpu, struct grid grid, struct sample *sample, uint32_t *checksum,
                    struct failure *failure);
/* Queues a copy in any queue. `event` may be NULL. */
cl_int opencl_enqueue_copy(const struct cl *cl, cl_command_queue queue, struct buffer to,
                           struct buffer from, size_t bytes, cl_event *event);
