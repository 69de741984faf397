/* Where a workload runs differently on a CPU. The points that a CPU leaves out are in the probes'
 * descriptors. */
#pragma once

#include "bench/workloads/common/common.h"

static inline bool on_cpu(const struct trial *trial)
{
    return trial->device->kind == DEVICE_CPU;
}

/* A CPU takes long for a pass over more than its caches hold. So a sample covers one slice of such
 * a buffer, and the samples go round it, which leaves the caches as cold as whole passes do. This
 * gives the number of slices, which is 1 on any other device. */
uint32_t slice_count(const struct trial *trial, size_t footprint_bytes);

/* One block whose threads run side by side, for a latency. A CPU would run them one after the
 * other, so there a warp is one thread. */
struct grid latency_grid(struct trial *trial, uint32_t warps);
