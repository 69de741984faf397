#include "harness/device/nvml.h"

#include <dlfcn.h>
#include <math.h>

/* The little of nvml.h that is needed, since some toolkits lack that header. */
enum { SUCCESS = 0, INSUFFICIENT_SIZE = 7, FUNCTION_NOT_FOUND = 13 };
enum { ECC_CORRECTED = 0, ECC_UNCORRECTED = 1, ECC_SINCE_DRIVER_LOAD = 0 };

union function {
    void *address;
    int (*plain)(void);
    const char *(*error_string)(int error);
    int (*find)(const char *pci_address, void **device);
    int (*text)(char *text, unsigned bytes);
    int (*count)(void *device, unsigned *count);
    int (*mask)(void *device, unsigned long long *mask);
    int (*ecc)(void *device, int error_type, int counter_type, unsigned long long *count);
    int (*processes)(void *device, unsigned *count, void *processes);
};

static const char *const function_names[NVML_NUMBERS] = {
    [NVML_LINK_GENERATION] = "nvmlDeviceGetCurrPcieLinkGeneration",
    [NVML_LINK_WIDTH] = "nvmlDeviceGetCurrPcieLinkWidth",
    [NVML_LINK_GENERATION_MAX] = "nvmlDeviceGetMaxPcieLinkGeneration",
    [NVML_LINK_WIDTH_MAX] = "nvmlDeviceGetMaxPcieLinkWidth",
    /* Its newer name, ...ClocksEventReasons, is missing from the first drivers for CUDA 12. */
    [NVML_THROTTLE_REASONS] = "nvmlDeviceGetCurrentClocksThrottleReasons",
    [NVML_ECC_CORRECTED] = "nvmlDeviceGetTotalEccErrors",
    [NVML_ECC_UNCORRECTED] = "nvmlDeviceGetTotalEccErrors",
    [NVML_PROCESSES] = "nvmlDeviceGetComputeRunningProcesses_v3",
};

struct nvml {
    void *library;
    void *device; /* NULL if NVML cannot be used */
    bool started;
    char driver[96];
    const char *reasons[NVML_NUMBERS];
};

static union function find(const struct nvml *nvml, const char *name)
{
    return (union function){dlsym(nvml->library, name)};
}

static const char *describe(const struct nvml *nvml, int error)
{
    union function function = find(nvml, "nvmlErrorString");
    return function.address ? function.error_string(error) : "NVML failed";
}

static int start(struct nvml *nvml, const char *pci_address)
{
    union function init = find(nvml, "nvmlInit_v2");
    union function by_address = find(nvml, "nvmlDeviceGetHandleByPciBusId_v2");
    union function driver = find(nvml, "nvmlSystemGetDriverVersion");
    if (!init.address || !by_address.address || !driver.address)
        return FUNCTION_NOT_FOUND;
    int error = init.plain();
    nvml->started = error == SUCCESS;
    if (!nvml->started)
        return error;
    driver.text(nvml->driver, sizeof nvml->driver);
    return by_address.find(pci_address, &nvml->device);
}

struct nvml *nvml_open(const char *pci_address, struct pool *pool)
{
    struct nvml *nvml = pool_alloc(pool, 1, sizeof *nvml);
    nvml->library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    const char *reason = "libnvidia-ml.so.1 was not found";
    if (nvml->library) {
        int error = start(nvml, pci_address);
        if (error == SUCCESS)
            return nvml;
        reason = describe(nvml, error);
    }
    nvml->device = NULL;
    for (size_t i = 0; i < NVML_NUMBERS; i++)
        nvml->reasons[i] = reason;
    return nvml;
}

void nvml_close(struct nvml *nvml)
{
    union function shutdown = {nvml->started ? find(nvml, "nvmlShutdown").address : NULL};
    if (shutdown.address)
        shutdown.plain();
}

static int query(const struct nvml *nvml, enum nvml_number number, double *value)
{
    union function function = find(nvml, function_names[number]);
    if (!function.address)
        return FUNCTION_NOT_FOUND;
    unsigned long long wide = 0;
    unsigned narrow = 0;
    int error;
    if (number == NVML_THROTTLE_REASONS)
        error = function.mask(nvml->device, &wide);
    else if (number == NVML_ECC_CORRECTED || number == NVML_ECC_UNCORRECTED)
        error = function.ecc(nvml->device,
                             number == NVML_ECC_CORRECTED ? ECC_CORRECTED : ECC_UNCORRECTED,
                             ECC_SINCE_DRIVER_LOAD, &wide);
    else if (number == NVML_PROCESSES)
        error = function.processes(nvml->device, &narrow, NULL);
    else
        error = function.count(nvml->device, &narrow);
    *value = (double)(wide + narrow);
    /* Given no room for the list of processes, NVML answers with their number. */
    return number == NVML_PROCESSES && error == INSUFFICIENT_SIZE ? SUCCESS : error;
}

double nvml_read(struct nvml *nvml, enum nvml_number number)
{
    if (!nvml->device)
        return NAN;
    double value = NAN;
    int error = query(nvml, number, &value);
    if (error == SUCCESS)
        return value;
    nvml->reasons[number] = describe(nvml, error);
    return NAN;
}

const char *nvml_reason(const struct nvml *nvml, enum nvml_number number)
{
    return nvml->reasons[number];
}

const char *nvml_driver_version(const struct nvml *nvml)
{
    return nvml->driver[0] ? nvml->driver : NULL;
}
