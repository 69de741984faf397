#include "harness/device/cpu.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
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

void cpu_caches_describe(struct device *device)
{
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

/* The columns of /proc/stat. The last one that counts is the time that a hypervisor took. */
enum { COLUMN_IDLE = 3, COLUMN_WAITING = 4, COLUMNS = 8 };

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
        if (!isdigit((unsigned char)*rest))
            continue;
        size_t cpu = strtoul(rest, &rest, 10);
        for (int column = 0; column < COLUMNS && CPU_ISSET(cpu, &allowed); column++) {
            double seconds = strtod(rest, &rest) / (double)sysconf(_SC_CLK_TCK);
            load.all_seconds += seconds;
            load.busy_seconds += column == COLUMN_IDLE || column == COLUMN_WAITING ? 0 : seconds;
        }
    }
    fclose(in);
    load.own_seconds = (double)clock() / CLOCKS_PER_SEC;
    return load;
}

double cpu_load_of_others(struct cpu_load start)
{
    /* The counters tick a hundred times a second, so a shorter time tells little. */
    static const double least_seconds = 1;
    struct cpu_load now = cpu_load_now();
    double all = now.all_seconds - start.all_seconds;
    double others = now.busy_seconds - start.busy_seconds - (now.own_seconds - start.own_seconds);
    return all >= least_seconds && others > 0 ? others / all : 0;
}
