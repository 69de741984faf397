/* The part of OpenCL's C interface that memstrata uses, so that a build needs no OpenCL headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;

typedef struct cl_platform_id_object *cl_platform_id;
typedef struct cl_device_id_object *cl_device_id;
typedef struct cl_context_object *cl_context;
typedef struct cl_command_queue_object *cl_command_queue;
typedef struct cl_mem_object *cl_mem;
typedef struct cl_program_object *cl_program;
typedef struct cl_kernel_object *cl_kernel;
typedef struct cl_event_object *cl_event;

/* Errors. */
enum {
    CL_SUCCESS = 0,
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_RESOURCES = -5,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_INVALID_VALUE = -30,
    CL_INVALID_COMMAND_QUEUE = -36,
    CL_INVALID_KERNEL_NAME = -46,
    CL_INVALID_ARG_SIZE = -51,
    CL_INVALID_KERNEL_ARGS = -52,
    CL_INVALID_WORK_GROUP_SIZE = -54,
    CL_INVALID_BUFFER_SIZE = -61,
};

/* Facts of platforms and devices. */
enum {
    CL_PLATFORM_NAME = 0x0902,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100C,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
    CL_DEVICE_IMAGE_SUPPORT = 0x1016,
    CL_DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101E,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_ERROR_CORRECTION_SUPPORT = 0x1024,
    CL_DEVICE_AVAILABLE = 0x1027,
    CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_EXTENSIONS = 0x1030,
    CL_DEVICE_PLATFORM = 0x1031,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035,
    CL_DEVICE_PIPE_MAX_PACKET_SIZE = 0x1057,
    CL_DEVICE_MAX_NUM_SUB_GROUPS = 0x105C,
    CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE = 0x1067,
    CL_DEVICE_PIPE_SUPPORT = 0x1071,
    CL_DEVICE_UUID_KHR = 0x106A,
    CL_DEVICE_PCI_BUS_INFO_KHR = 0x410F,
    CL_DEVICE_WARP_SIZE_NV = 0x4003,
    CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043,
    CL_DEVICE_TOPOLOGY_AMD = 0x4037,
    CL_DEVICE_BOARD_NAME_AMD = 0x4038,
    CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL = 0x4254,
};

/* Values of those facts. */
enum {
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_DEVICE_TYPE_ACCELERATOR = 1 << 3,
    CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD = 1,
};

/* Queues and memory. */
enum {
    CL_QUEUE_PROFILING_ENABLE = 1 << 1,
    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_READ_ONLY = 1 << 2,
    CL_MEM_ALLOC_HOST_PTR = 1 << 4,
    CL_MAP_READ = 1 << 0,
    CL_MAP_WRITE = 1 << 1,
};

/* Images. */
enum {
    CL_R = 0x10B0,
    CL_RGBA = 0x10B5,
    CL_UNSIGNED_INT32 = 0x10DC,
    CL_FLOAT = 0x10DE,
    CL_MEM_OBJECT_IMAGE2D = 0x10F1,
    CL_MEM_OBJECT_IMAGE1D_BUFFER = 0x10F6,
};

/* Programs, kernels and events. */
enum {
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11B0,
    CL_KERNEL_PRIVATE_MEM_SIZE = 0x11B4,
    CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283,
};

/* How every command ends: the events that it waits for, and its own. */
#define CL_EVENTS cl_uint, const cl_event *, cl_event *
/* Two origins, the region, and the pitches of rows and slices for each origin. */
#define CL_RECTANGLE const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t
#define CL_HOST_RECTANGLE cl_command_queue, cl_mem, cl_uint, CL_RECTANGLE, void *, CL_EVENTS

/* Calls F(result, name, parameters...) for each function of OpenCL 1.2 that is used. */
#define CL_FUNCTIONS(F)                                                                            \
    F(cl_int, GetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                                \
    F(cl_int, GetPlatformInfo, cl_platform_id, cl_uint, size_t, void *, size_t *)                  \
    F(cl_int, GetDeviceIDs, cl_platform_id, cl_ulong, cl_uint, cl_device_id *, cl_uint *)          \
    F(cl_int, GetDeviceInfo, cl_device_id, cl_uint, size_t, void *, size_t *)                      \
    F(cl_context, CreateContext, const intptr_t *, cl_uint, const cl_device_id *, void *, void *,  \
      cl_int *)                                                                                    \
    F(cl_int, ReleaseContext, cl_context)                                                          \
    F(cl_command_queue, CreateCommandQueue, cl_context, cl_device_id, cl_ulong, cl_int *)          \
    F(cl_int, ReleaseCommandQueue, cl_command_queue)                                               \
    F(cl_int, Flush, cl_command_queue)                                                             \
    F(cl_int, Finish, cl_command_queue)                                                            \
    F(cl_mem, CreateBuffer, cl_context, cl_ulong, size_t, void *, cl_int *)                        \
    F(cl_mem, CreateImage, cl_context, cl_ulong, const void *, const void *, void *, cl_int *)     \
    F(cl_int, GetImageInfo, cl_mem, cl_uint, size_t, void *, size_t *)                             \
    F(cl_int, ReleaseMemObject, cl_mem)                                                            \
    F(cl_program, CreateProgramWithSource, cl_context, cl_uint, const char **, const size_t *,     \
      cl_int *)                                                                                    \
    F(cl_int, BuildProgram, cl_program, cl_uint, const cl_device_id *, const char *, void *,       \
      void *)                                                                                      \
    F(cl_int, GetProgramBuildInfo, cl_program, cl_device_id, cl_uint, size_t, void *, size_t *)    \
    F(cl_int, ReleaseProgram, cl_program)                                                          \
    F(cl_kernel, CreateKernel, cl_program, const char *, cl_int *)                                 \
    F(cl_int, SetKernelArg, cl_kernel, cl_uint, size_t, const void *)                              \
    F(cl_int, GetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_uint, size_t, void *, size_t *)  \
    F(cl_int, ReleaseKernel, cl_kernel)                                                            \
    F(cl_int, GetEventProfilingInfo, cl_event, cl_uint, size_t, void *, size_t *)                  \
    F(cl_int, ReleaseEvent, cl_event)                                                              \
    F(cl_int, EnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *,          \
      const size_t *, const size_t *, CL_EVENTS)                                                   \
    F(cl_int, EnqueueReadBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, void *,        \
      CL_EVENTS)                                                                                   \
    F(cl_int, EnqueueWriteBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, const void *, \
      CL_EVENTS)                                                                                   \
    F(cl_int, EnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,         \
      CL_EVENTS)                                                                                   \
    F(cl_int, EnqueueReadBufferRect, CL_HOST_RECTANGLE)                                            \
    F(cl_int, EnqueueWriteBufferRect, CL_HOST_RECTANGLE)                                           \
    F(cl_int, EnqueueCopyBufferRect, cl_command_queue, cl_mem, cl_mem, CL_RECTANGLE, CL_EVENTS)    \
    F(cl_int, EnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,   \
      CL_EVENTS)                                                                                   \
    F(void *, EnqueueMapBuffer, cl_command_queue, cl_mem, cl_uint, cl_ulong, size_t, size_t,       \
      CL_EVENTS, cl_int *)                                                                         \
    F(cl_int, EnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, CL_EVENTS)                  \
    F(cl_int, EnqueueReadImage, cl_command_queue, cl_mem, cl_uint, const size_t *, const size_t *, \
      size_t, size_t, void *, CL_EVENTS)                                                           \
    F(cl_int, EnqueueWriteImage, cl_command_queue, cl_mem, cl_uint, const size_t *,                \
      const size_t *, size_t, size_t, const void *, CL_EVENTS)                                     \
    F(cl_int, EnqueueCopyBufferToImage, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *,  \
      const size_t *, CL_EVENTS)                                                                   \
    F(cl_int, EnqueueCopyImageToBuffer, cl_command_queue, cl_mem, cl_mem, const size_t *,          \
      const size_t *, size_t, CL_EVENTS)

/* The ICD loader, opened at run time: `cl.Finish` is clFinish. */
struct cl {
    void *library; /* for dlsym, where a function is newer than OpenCL 1.2 */
#define CL_MEMBER(result, name, ...) \
    result (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */
    CL_FUNCTIONS(CL_MEMBER)
#undef CL_MEMBER
};
