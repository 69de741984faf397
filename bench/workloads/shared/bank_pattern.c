#include "bench/workloads/shared/bank_pattern.h"

static bool fits(struct trial *trial, uint64_t bytes)
{
    size_t room = trial->device->shared_bytes_per_block;
    return bytes <= room ||
           trial_skip(trial, "it needs %ju bytes of shared memory, and a block can have %zu",
                      (uintmax_t)bytes, room);
}

bool bank_pattern_prepare(struct trial *trial, struct shared_pattern *pattern, uint32_t width,
                          const uint64_t *elements)
{
    uint64_t span_bytes = 0;
    for (size_t lane = 0; lane < trial->device->warp_lanes; lane++) {
        pattern->offsets[lane] = (uint32_t)(elements[lane] * width);
        if (elements[lane] * width >= span_bytes)
            span_bytes = round_down(elements[lane] * width, KIB) + KIB;
    }
    pattern->width = width;
    pattern->span_bytes = (uint32_t)span_bytes;
    pattern->data = data_random(trial->seed);
    return fits(trial, span_bytes);
}

bool bank_pattern_prepare_strided(struct trial *trial, struct shared_pattern *pattern,
                                  uint32_t width, uint64_t stride)
{
    uint64_t elements[MAX_WARP_LANES] = {0};
    for (size_t lane = 0; lane < trial->device->warp_lanes; lane++)
        elements[lane] = lane * stride;
    return bank_pattern_prepare(trial, pattern, width, elements);
}

static bool collect(struct trial *trial, const struct shared_pattern *pattern, struct grid grid,
                    uint32_t checksum, struct sample *sample)
{
    sample->operations = grid_timed_warp_rounds(grid) * SHARED_ROUND_ACCESSES;
    sample->bytes = sample->operations * grid.warp_lanes * pattern->width;
    return trial_collect(trial, grid, checksum, sample);
}

static uint32_t request_sum(const struct shared_pattern *pattern, uint32_t lanes)
{
    uint32_t sum = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        uint32_t offset = pattern->offsets[lane];
        if (pattern->width == 1)
            sum += (uint8_t)(data_word(pattern->data, offset / 4) >> (offset % 4 * 8));
        for (uint32_t word = 0; word < pattern->width / 4; word++)
            sum += data_word(pattern->data, offset / 4 + word);
    }
    return sum;
}

bool bank_pattern_sample_loads(struct trial *trial, const struct shared_pattern *pattern,
                               uint32_t blocks, struct sample *sample)
{
    struct grid grid = trial_grid(trial, blocks, trial->device->block_threads);
    LAUNCH(trial, shared_loads, grid, pattern);
    uint32_t requests = grid_warps(grid) * grid_rounds(grid) * SHARED_ROUND_ACCESSES;
    return collect(trial, pattern, grid, requests * request_sum(pattern, grid.warp_lanes), sample);
}

bool bank_pattern_sample_stores(struct trial *trial, const struct shared_pattern *pattern,
                                uint32_t blocks, struct sample *sample)
{
    struct grid grid = trial_grid(trial, blocks, trial->device->block_threads);
    LAUNCH(trial, shared_stores, grid, pattern);
    uint32_t words = blocks * grid.threads * (pattern->width / 4);
    return collect(trial, pattern, grid, words * (pattern->data.first + grid_rounds(grid)), sample);
}

bool bank_pattern_sample_latency(struct trial *trial, const struct shared_pattern *pattern,
                                 struct sample *sample)
{
    if (!fits(trial, SHARED_CHASE_COPIES * pattern->span_bytes))
        return false;
    struct grid grid = trial_grid(trial, 1, trial->device->warp_lanes);
    LAUNCH(trial, shared_chase, grid, pattern);
    uint32_t copy = grid_rounds(grid) * SHARED_ROUND_ACCESSES % SHARED_CHASE_COPIES;
    uint32_t ends = 0;
    for (size_t lane = 0; lane < trial->device->warp_lanes; lane++)
        ends += copy * pattern->span_bytes + pattern->offsets[lane];
    return collect(trial, pattern, grid, ends, sample);
}
