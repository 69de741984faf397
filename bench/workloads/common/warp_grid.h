/* A grid with a given number of warps on every SM. */
#pragma once

#include "bench/workloads/common/common.h"

/* As many as the "warps" parameter says: in one block, or in several where one cannot hold them. */
static inline struct grid grid_of_warps(struct trial *trial)
{
    uint32_t blocks = trial->device->sm_count;
    uint32_t warps = trial_u32(trial, "warps");
    while (warps * trial->device->warp_lanes > trial->device->block_threads && warps % 2 == 0 &&
           2 * blocks <= MAX_TIMED_BLOCKS) {
        warps /= 2;
        blocks *= 2;
    }
    return trial_grid(trial, blocks, warps * trial->device->warp_lanes);
}
