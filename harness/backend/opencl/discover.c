/* Opening the ICD loader, finding OpenCL's devices, and saying why there is none. */
#include "harness/backend/opencl/driver.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

struct device_list {
    struct cl cl;
    cl_device_id ids[MAX_DEVICES];
    unsigned count;
    bool has_nvidia_platform;
};

/* The loader is never closed, since drivers leave threads running. */
static bool open_loader(struct cl *cl, struct failure *failure)
{
    pocl_configure();
    cl->library = dlopen("libOpenCL.so.1", RTLD_NOW);
    if (!cl->library)
        return FAIL(failure, "no OpenCL loader was found (libOpenCL.so.1): install one, such as "
                             "Debian's ocl-icd-libopencl1");
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ROW(result, name, ...) {"cl" #name, offsetof(struct cl, name)},
        CL_FUNCTIONS(ROW)
#undef ROW
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(cl->library, functions[i].name);
        if (!function)
            return FAIL(failure, "the OpenCL loader is older than 1.2: it has no %s",
                        functions[i].name);
        memcpy((char *)cl + functions[i].offset, (const void *)&function, sizeof function);
    }
    return true;
}

static bool list_devices(struct device_list *list, struct failure *failure)
{
    *list = (struct device_list){0};
    if (!open_loader(&list->cl, failure))
        return false;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (list->cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    for (size_t i = 0; i < smaller(platform_count, MAX_PLATFORMS); i++) {
        char name[256] = "";
        list->cl.GetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        list->has_nvidia_platform |= strstr(name, "NVIDIA") != NULL;
        cl_uint found = 0;
        cl_uint room = MAX_DEVICES - list->count;
        if (list->cl.GetDeviceIDs(
                platforms[i], CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR,
                room, list->ids + list->count, &found) == CL_SUCCESS)
            list->count += (unsigned)smaller(found, room);
    }
    return list->count ||
           FAIL(failure, platform_count
                             ? "the OpenCL drivers see no device (PoCL needs a folder that it can "
                               "write: set POCL_CACHE_DIR)"
                             : "no OpenCL driver was found: install the GPU vendor's, or PoCL for "
                               "the CPU (Debian's pocl-opencl-icd)");
}

bool opencl_count(unsigned *count, struct failure *failure)
{
    struct device_list list;
    bool found = list_devices(&list, failure);
    *count = list.count;
    return found;
}

bool opencl_find(unsigned index, struct opencl_device *found, struct failure *failure)
{
    struct device_list list;
    if (!list_devices(&list, failure))
        return false;
    if (index >= list.count)
        return FAIL(failure, "OpenCL device %u has gone", index);
    *found = (struct opencl_device){list.cl, list.ids[index]};
    return true;
}

/* Containers often get NVIDIA's library, but not the file that tells the loader of it. */
const char *opencl_advice(void)
{
    struct device_list list;
    list_devices(&list, &(struct failure){0});
    if (list.has_nvidia_platform || !dlopen("libnvidia-opencl.so.1", RTLD_LAZY))
        return NULL;
    return "NVIDIA's OpenCL library is installed, but not listed. To enable it, write the line "
           "libnvidia-opencl.so.1 to /etc/OpenCL/vendors/nvidia.icd, or set "
           "OCL_ICD_VENDORS=libnvidia-opencl.so.1";
}
