#include "bench/workloads/common/on_cpu.h"

/* With eight slices, a point's samples make about one lap of the buffer. A core needs a slice of 64
 * MiB to hide the time that it takes to wake up. */
enum { MOST_SLICES = 8, LEAST_SLICE_BYTES_PER_CORE = 64 << 20 };

uint32_t slice_count(const struct trial *trial, size_t footprint_bytes)
{
    size_t slices = footprint_bytes / trial->device->sm_count / LEAST_SLICE_BYTES_PER_CORE;
    bool sliced =
        on_cpu(trial) && slices > 0 && footprint_bytes >= device_dram_footprint(trial->device);
    return sliced ? (uint32_t)smaller(slices, MOST_SLICES) : 1;
}

struct grid latency_grid(struct trial *trial, uint32_t warps)
{
    uint32_t lanes = on_cpu(trial) ? 1 : trial->device->warp_lanes;
    struct grid grid = trial_grid(trial, 1, warps * lanes);
    grid.warp_lanes = lanes;
    return grid;
}
