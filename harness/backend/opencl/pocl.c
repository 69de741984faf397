/* What PoCL needs so that a CPU's results are those of the cores that it may use. */
#include "harness/backend/opencl/driver.h"

#include <dirent.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void pocl_configure(void)
{
    /* PoCL would otherwise compile each kernel again for every size of block. */
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", false);
    /* PoCL counts all of the machine's cores, also under taskset. The variable that every
     * version reads would overrule the newer one, if the user has set that. */
    cpu_set_t allowed;
    if (getenv("POCL_CPU_MAX_CU_COUNT") || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    char count[16];
    snprintf(count, sizeof count, "%d", CPU_COUNT(&allowed));
    setenv("POCL_MAX_PTHREAD_COUNT", count, false);
}

static size_t next_cpu(const cpu_set_t *allowed, size_t cpu)
{
    do
        cpu = (cpu + 1) % CPU_SETSIZE;
    while (!CPU_ISSET(cpu, allowed));
    return cpu;
}

/* POCL_AFFINITY would not do, since it counts from CPU 0 whatever the process was given. */
void pocl_pin_threads(const struct device *device)
{
    cpu_set_t allowed;
    if (device->kind != DEVICE_CPU ||
        strcmp(device->platform, "Portable Computing Language") != 0 ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    /* Linux lists threads in the order of their start, so PoCL's threads are listed together. */
    size_t cpu = CPU_SETSIZE - 1;
    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread == 0 || thread == getpid())
            continue;
        cpu = next_cpu(&allowed, cpu);
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(cpu, &own);
        sched_setaffinity(thread, sizeof own, &own);
    }
    closedir(threads);
}
