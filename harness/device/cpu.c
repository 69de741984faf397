#include "harness/device/cpu.h"

#include "harness/device/clock.h"
#include "reports/result/identity.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LINE_BYTES = 1024 };

static bool read_line(unsigned cache, const char *file, char *line)
{
    char path[128];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%u/%s", cache, file);
    FILE *in = fopen(path, "r");
    if (!in)
        return false;
    bool read = fgets(line, LINE_BYTES, in) != NULL;
    fclose(in);
    return read;
}

/* The bits that are set in a mask such as "ff,000000ff". */
static size_t count_cpus(const char *mask)
{
    size_t count = 0;
    for (; *mask; mask++)
        if (isxdigit((unsigned char)*mask))
            count += (size_t)__builtin_popcountl(strtoul((char[]){*mask, '\0'}, NULL, 16));
    return count;
}

void cpu_describe(struct device *device)
{
    const char *name = identity_processor_name(device->name);
    memmove(device->name, name, strlen(name) + 1);
    char line[LINE_BYTES];
    for (unsigned cache = 0; read_line(cache, "type", line); cache++) {
        if (strncmp(line, "Instruction", strlen("Instruction")) == 0 ||
            !read_line(cache, "size", line))
            continue;
        size_t bytes = strtoul(line, NULL, 10) << 10; /* such as "32K" */
        unsigned long level = read_line(cache, "level", line) ? strtoul(line, NULL, 10) : 0;
        size_t sharers = read_line(cache, "shared_cpu_map", line) ? count_cpus(line) : 0;
        if (level == 1)
            device->l1_bytes = bytes;
        if (level == 2)
            device->l2_bytes = bytes;
        if (level == 3)
            device->l3_bytes = bytes;
        device->last_cache_bytes =
            bytes * (sharers ? (device->sm_count + sharers - 1) / sharers : 1);
    }
}

static double cpu_seconds_of(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

/* Of the columns of /proc/stat, Linux times these two exactly. It only samples the busy ones. */
enum { COLUMN_IDLE = 3, COLUMN_WAITING = 4 };

struct cpu_load cpu_load_now(void)
{
    struct cpu_load load = {0};
    cpu_set_t allowed;
    FILE *in =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? fopen("/proc/stat", "r") : NULL;
    if (!in)
        return load;
    char line[512];
    while (fgets(line, sizeof line, in) && strncmp(line, "cpu", 3) == 0) {
        char *rest = line + 3;
        if (!isdigit((unsigned char)*rest) || !CPU_ISSET(strtoul(rest, &rest, 10), &allowed))
            continue;
        load.cpus++;
        for (int column = 0; column <= COLUMN_WAITING; column++) {
            double seconds = strtod(rest, &rest) / (double)sysconf(_SC_CLK_TCK);
            load.idle_seconds += column >= COLUMN_IDLE ? seconds : 0;
        }
    }
    fclose(in);
    load.wall_seconds = clock_seconds();
    /* PoCL links each kernel in a child process. */
    load.own_seconds = cpu_seconds_of(RUSAGE_SELF) + cpu_seconds_of(RUSAGE_CHILDREN);
    return load;
}

/* The counters step by a hundredth of a second, which is then a twentieth of the time at most. */
static const double least_watch_seconds = 0.2;

void cpu_load_finish_watch(struct cpu_load start)
{
    usleep((useconds_t)(1e6 * fmax(0, start.wall_seconds + least_watch_seconds - clock_seconds())));
}

double cpu_load_of_others(struct cpu_load start)
{
    struct cpu_load now = cpu_load_now();
    double seconds = now.wall_seconds - start.wall_seconds;
    /* Some sandboxes give counters that stay at zero. */
    if (seconds < least_watch_seconds || now.idle_seconds == 0)
        return 0;
    double not_others = now.idle_seconds - start.idle_seconds + now.own_seconds - start.own_seconds;
    return 1 - not_others / (seconds * now.cpus);
}
