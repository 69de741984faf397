/* What probes that were made for a GPU do on a CPU. It is a hundred times slower, and takes a
 * tenth of a second to compile each kernel, so it gets fewer points. */
#pragma once

#include "bench/workloads/common/common.h"

static inline bool on_cpu(const struct trial *trial)
{
    return trial->device->kind == DEVICE_CPU;
}

/* On a CPU, clips a point whose values `kept` does not list. It reads as "stride=1,32 width=4". A
 * parameter that it does not name, or that the user has set, may have any value. */
bool kept_on_cpu(struct trial *trial, const char *kept);

/* On a CPU, skips the point for `reason`, unless the user has set `parameter`. */
bool asked_for_on_cpu(struct trial *trial, const char *parameter, const char *reason);

/* A CPU takes long for a pass over more than its caches hold. So a sample covers one slice of such
 * a buffer, and the samples go round it, which leaves the caches as cold as whole passes do. This
 * gives the number of slices, which is 1 on any other device. */
uint32_t slice_count(const struct trial *trial, size_t footprint_bytes);

/* One block whose threads run side by side, for a latency. A CPU would run them one after the
 * other, so there a warp is one thread. */
struct grid latency_grid(struct trial *trial, uint32_t warps);

/* `found`, or no value and `reason` if a CPU was measured. */
struct finding_value unless_cpu(const struct analysis *analysis, struct finding_value found,
                                const char *reason);
