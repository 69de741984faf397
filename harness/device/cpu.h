/* What Linux reports of the CPUs that this process may use: their caches, and other work on them.
 */
#pragma once

#include "harness/device/device.h"

/* Shortens the name to the processor's own, and sets those of `l1_bytes`, `l2_bytes`, `l3_bytes`
 * and `last_cache_bytes` that are reported. The last is the sum of the last-level caches of all the
 * device's cores. */
void cpu_describe(struct device *device);

/* Totals since some time in the past. All 0 where the system does not tell. */
struct cpu_load {
    unsigned cpus;
    double wall_seconds, idle_seconds, own_seconds;
};

struct cpu_load cpu_load_now(void);
/* Waits until enough time has passed since `start` for the counters to show other work. */
void cpu_load_finish_watch(struct cpu_load start);
/* The share of those CPUs' time since `start` that other processes or machines took. */
double cpu_load_of_others(struct cpu_load start);
