/* A libnvidia-ml.so.1 for the double. A GPU's link is as wide as its PCI bus number. */
#include "tests/double/double.h"

#include <stdio.h>

enum { SUCCESS = 0, NOT_SUPPORTED = 3, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, NO_DRIVER = 9 };

static unsigned bus;
static unsigned long long corrected_errors = 100;

static int answer(void)
{
    return double_is("DOUBLE_NVML", "refuses") ? NOT_SUPPORTED : SUCCESS;
}

const char *nvmlErrorString(int error)
{
    return error == NO_DRIVER   ? "Driver Not Loaded"
           : error == NOT_FOUND ? "Not Found"
                                : "Not Supported";
}

int nvmlInit_v2(void)
{
    return double_is("DOUBLE_NVML", "no_start") ? NO_DRIVER : SUCCESS;
}

int nvmlShutdown(void)
{
    return SUCCESS;
}

int nvmlSystemGetDriverVersion(char *text, unsigned bytes)
{
    if (answer() == SUCCESS)
        snprintf(text, bytes, "999.1");
    return answer();
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device)
{
    bus = (unsigned)strtoul(address + strlen("0000:"), NULL, 16);
    *device = &bus;
    return double_is("DOUBLE_NVML", "no_device") ? NOT_FOUND : SUCCESS;
}

#define NUMBER(function, type, expression)                                                      \
    int function(const unsigned *device, type *number) /* NOLINT(bugprone-macro-parentheses) */ \
    {                                                                                           \
        (void)device;                                                                           \
        *number = (expression);                                                                 \
        return answer();                                                                        \
    }

NUMBER(nvmlDeviceGetCurrPcieLinkGeneration, unsigned, 4)
NUMBER(nvmlDeviceGetMaxPcieLinkGeneration, unsigned, 4)
NUMBER(nvmlDeviceGetCurrPcieLinkWidth, unsigned, *device)
NUMBER(nvmlDeviceGetMaxPcieLinkWidth, unsigned, 16)
NUMBER(nvmlDeviceGetCurrentClocksThrottleReasons, unsigned long long,
       double_number("DOUBLE_THROTTLE", 0))

int nvmlDeviceGetTotalEccErrors(void *device, int uncorrected, int counter,
                                unsigned long long *count)
{
    (void)device;
    (void)counter;
    corrected_errors += uncorrected ? 0 : double_number("DOUBLE_ECC_STEP", 0);
    *count = uncorrected ? 0 : corrected_errors;
    return answer();
}

int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *processes)
{
    (void)device;
    (void)processes;
    *count = (unsigned)double_number("DOUBLE_PROCESSES", 1);
    return answer() == SUCCESS ? INSUFFICIENT_SIZE : answer();
}
