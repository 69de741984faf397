#include "harness/device/cpu_load.h"

#include <ctype.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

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
