#include "harness/device/cpu_caches.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
