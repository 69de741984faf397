/* What Linux reports of the CPUs that this process may use: their caches, and other work on them.
 */
#pragma once

#include "harness/device/device.h"

/* Sets those of `l1_bytes`, `l2_bytes`, `l3_bytes` and `last_cache_bytes` that are reported. The
 * last is the sum of the last-level caches of all the device's cores. */
void cpu_caches_describe(struct device *device);

/* Totals since some time in the past. All 0 where the system does not tell. */
struct cpu_load {
    double all_seconds, busy_seconds, own_seconds;
};

struct cpu_load cpu_load_now(void);
/* The share of those CPUs' time since `start` that other processes or machines took. */
double cpu_load_of_others(struct cpu_load start);
