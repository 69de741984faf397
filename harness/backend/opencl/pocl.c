/* What PoCL needs to start, and so that a CPU's results are those of the cores that it may use. */
#include "harness/backend/opencl/driver.h"
#include "reports/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether the folder can be written to or, if it is missing, made. This shortens `path`. */
static bool can_write_in(char *path)
{
    while (access(*path ? path : "/", W_OK | X_OK) != 0) {
        char *last_slash = strrchr(path, '/');
        if (errno != ENOENT || !last_slash)
            return false;
        *last_slash = '\0';
    }
    return true;
}

/* PoCL hides its devices if it cannot write its kernel cache, as under a read-only HOME. It loads
 * code from that cache, so the substitute must be a folder that only this user can write. */
static void move_unwritable_cache(void)
{
    const char *caches = text_or(getenv("XDG_CACHE_HOME"), NULL);
    const char *home = text_or(getenv("HOME"), NULL);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s/pocl/kcache", text_or(caches, text_or(home, "")),
             caches ? "" : "/.cache");
    if (getenv("POCL_CACHE_DIR") || ((caches || home) && can_write_in(path)))
        return;
    snprintf(path, sizeof path, "%s/memstrata-pocl-%u", text_or(getenv("TMPDIR"), "/tmp"),
             geteuid());
    mkdir(path, S_IRWXU);
    struct stat folder;
    if (lstat(path, &folder) == 0 && folder.st_uid == geteuid() &&
        !(folder.st_mode & (S_IWGRP | S_IWOTH)))
        setenv("POCL_CACHE_DIR", path, false);
}

void pocl_configure(void)
{
    move_unwritable_cache();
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
