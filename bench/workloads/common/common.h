/* What all probes and workloads share. */
#pragma once

#include "bench/workloads/common/tolerances.h"
#include "harness/measure/trial.h"
#include "harness/probe/analysis.h"
#include "reports/result/known_bounds.h"
#include "reports/result/known_levels.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Parameters that many probes have. The arguments are further fields. */
#define BYTES_PARAMETER(parameter_name, ...)                                   \
    {                                                                          \
        .name = (parameter_name), .unit = "B", .scale = SCALE_LOG, __VA_ARGS__ \
    }
#define SIZE_PARAMETER(...) BYTES_PARAMETER("size", __VA_ARGS__)
#define WIDTH_PARAMETER(...)                                                                 \
    BYTES_PARAMETER("width", .help = "bytes in one access", .max = 16, .power_of_two = true, \
                    __VA_ARGS__)
#define WARPS_PARAMETER(...)                                                              \
    {                                                                                     \
        .name = "warps", .unit = "count", .help = "warps on each SM", .scale = SCALE_LOG, \
        .min = 1, __VA_ARGS__                                                             \
    }

/* The threads in a block of as many warps as the "warps" parameter says. */
static inline uint32_t threads_of_warps(const struct trial *trial)
{
    return trial_u32(trial, "warps") * trial->device->warp_lanes;
}

/* The grid that has one largest block on each SM. */
static inline struct grid full_grid(struct trial *trial)
{
    return trial_grid(trial, trial->device->sm_count, trial->device->block_threads);
}

static inline uint64_t round_down(uint64_t value, uint64_t grain)
{
    return value / grain * grain;
}

/* The least power of two that is at least `value`. */
static inline uint64_t power_of_two_from(uint64_t value)
{
    uint64_t power = 1;
    while (power < value)
        power *= 2;
    return power;
}

/* For a macro that lists the values which have a kernel: the list as text, and whether it has one.
 */
#define TEXT_OF(...) UNEXPANDED_TEXT_OF(__VA_ARGS__)
#define UNEXPANDED_TEXT_OF(...) #__VA_ARGS__
#define IS_AMONG(value, ...) is_among(value, (const uint64_t[]){__VA_ARGS__, 0})

static inline bool is_among(uint64_t value, const uint64_t *list)
{
    while (*list && *list != value)
        list++;
    return *list;
}

/* A grid with as many warps on every SM as the "warps" parameter says: in one block, or in several
 * where one cannot hold them. */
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
