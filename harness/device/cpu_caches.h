/* The sizes of the CPU's caches, as Linux reports them. */
#pragma once

#include "harness/device/device.h"

/* Sets those of `l1_bytes`, `l2_bytes`, `l3_bytes` and `last_cache_bytes` that are reported. The
 * last is the sum of the last-level caches of all the device's cores. */
void cpu_caches_describe(struct device *device);
