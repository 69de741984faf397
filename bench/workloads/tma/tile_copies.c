#include "bench/workloads/tma/tile_copies.h"

/* Every stage and both phases of its barrier come up more than once in this many rounds. */
enum { VERIFIED_ROUNDS = 8 };

bool tile_copies_prepare_for(struct trial *trial, struct tile_copies *tiles, enum stream_op op,
                             enum level level, uint32_t blocks, size_t most_l2_bytes)
{
    if (level == LEVEL_L1)
        return trial_skip(trial, "tensor copies bypass L1");
    *tiles = (struct tile_copies){
        .stores = op == STREAM_WRITE, .in_dram = level == LEVEL_DRAM, .blocks = blocks};
    size_t bytes = level_footprint(trial, level);
    /* Whole tiles leave a little of the matrix out, and the rest must still be DRAM's size. */
    size_t margin_bytes = blocks * trial->device->shared_bytes_per_block +
                          (size_t)TENSOR_MAX_ROWS * TILE_MATRIX_PITCH_BYTES;
    tiles->matrix_bytes = tiles->in_dram ? bytes + margin_bytes : smaller(bytes, most_l2_bytes);
    tiles->queue = trial_memory(trial, MEMORY_DEVICE, sizeof(uint32_t));
    tiles->copies.matrix = trial_memory(trial, MEMORY_DEVICE, tiles->matrix_bytes);
    if (!buffer_exists(tiles->queue) || !buffer_exists(tiles->copies.matrix))
        return false;
    tiles->copies.data = data_random(trial->seed);
    LAUNCH(trial, fill, tiles->copies.matrix, tiles->matrix_bytes,
           data_random(trial->seed + tiles->stores));
    note_serving_level(trial, bytes);
    return true;
}

bool tile_copies_prepare(struct trial *trial, struct tile_copies *tiles, enum stream_op op,
                         enum level level)
{
    return tile_copies_prepare_for(trial, tiles, op, level, trial->device->sm_count, SIZE_MAX);
}

bool tile_copies_choose_shape(struct trial *trial, struct tile_copies *tiles,
                              struct tile_shape shape)
{
    struct tiling tiling = {shape.rows, shape.row_bytes, TILE_MATRIX_PITCH_BYTES / shape.row_bytes,
                            .swizzled = shape.swizzled};
    size_t tiles_down = tiles->matrix_bytes / ((size_t)tiling.tiles_across * tile_bytes(tiling));
    /* Each block keeps to its own tiles, so that none finds in L2 what another has just read. */
    tiling.tile_count = (uint32_t)round_down(tiles_down * tiling.tiles_across, tiles->blocks);
    size_t shared_bytes = (size_t)shape.stages * tile_stage_bytes(tiling);
    if (tiling.tile_count == 0 ||
        shared_bytes + TENSOR_EXTRA_SHARED_BYTES > trial->device->shared_bytes_per_block)
        return trial_clip(trial);
    trial_note(trial, "shared_bytes", (double)shared_bytes);
    tiles->stages = shape.stages;
    tiles->copies.tiling = tiling;
    tiles->copies.queue = shape.queued ? tiles->queue : (struct buffer){0};
    return true;
}

static struct grid grid_of(struct trial *trial, const struct tile_copies *tiles)
{
    return trial_grid(trial, tiles->blocks, tiles->stages * trial->device->warp_lanes);
}

static bool launch(struct trial *trial, const struct tile_copies *tiles, struct grid grid,
                   bool check_all)
{
    const char *refusal = NULL;
    if (tiles->stores)
        LAUNCH(trial, tensor_stores, grid, &tiles->copies, &refusal);
    else
        LAUNCH(trial, tensor_loads, grid, &tiles->copies, check_all, &refusal);
    return !refusal || trial_skip(trial, "%s", refusal);
}

bool tile_copies_sample(struct trial *trial, struct tile_copies *tiles, struct sample *sample)
{
    struct tensor_copies *copies = &tiles->copies;
    struct grid grid = grid_of(trial, tiles);
    uint64_t bytes = tile_bytes(copies->tiling);
    /* Each sample goes on where the last one ended, so that it finds nothing of it in a cache. */
    copies->first_tile = (uint32_t)round_down(
        tiles->copied_bytes / bytes % copies->tiling.tile_count, tiles->blocks);
    /* L2 must hold as many unwritten lines when the clock starts as it does when the clock stops.
     */
    if (tiles->stores && tiles->in_dram)
        copies->lead_in_rounds = (uint32_t)(2 * trial->device->l2_bytes / bytes / grid_warps(grid));
    uint32_t copied = (copies->lead_in_rounds + grid_rounds(grid)) * grid_warps(grid);
    tiles->copied_bytes += copied * bytes;
    sample->operations = grid_timed_warp_rounds(grid);
    sample->bytes = sample->operations * (double)bytes;
    return launch(trial, tiles, grid, false) &&
           trial_collect(trial, grid, tiles->stores ? copied : copied * grid.warp_lanes, sample);
}

static bool plant_at_end_of(struct trial *trial, const struct tensor_copies *copies, uint32_t tile)
{
    uint32_t last = tile_bytes(copies->tiling) / TENSOR_VECTOR_BYTES - 1;
    uint64_t vector =
        tile_corner(copies->tiling, tile) + tile_vector_in_matrix(copies->tiling, last);
    return mismatches_plant(trial, buffer_at(copies->matrix, vector * TENSOR_VECTOR_BYTES));
}

static bool verify_stores(struct trial *trial, const struct tile_copies *tiles)
{
    const struct tensor_copies *copies = &tiles->copies;
    uint32_t stored = (uint32_t)smaller(tiles->copied_bytes / tile_bytes(copies->tiling),
                                        copies->tiling.tile_count);
    struct buffer mismatches = mismatches_new(trial);
    if (!buffer_exists(mismatches) || !plant_at_end_of(trial, copies, stored - 1))
        return false;
    LAUNCH(trial, stored_tiles_check, copies, stored, mismatches);
    return mismatches_expect_one(trial, mismatches);
}

static bool verify_loads(struct trial *trial, struct tile_copies *tiles)
{
    struct tensor_copies *copies = &tiles->copies;
    struct grid grid = grid_of(trial, tiles);
    grid.iterations = VERIFIED_ROUNDS - 1;
    copies->first_tile = 0;
    uint32_t last = VERIFIED_ROUNDS * grid_warps(grid) - 1;
    uint32_t vectors = (last + 1) * (tile_bytes(copies->tiling) / TENSOR_VECTOR_BYTES);
    uint32_t planted_reads = last / copies->tiling.tile_count + 1;
    return plant_at_end_of(trial, copies, last % copies->tiling.tile_count) &&
           launch(trial, tiles, grid, true) &&
           trial_collect(trial, grid, vectors - planted_reads, &(struct sample){0});
}

bool tile_copies_verify(struct trial *trial, struct tile_copies *tiles)
{
    return tiles->stores ? verify_stores(trial, tiles) : verify_loads(trial, tiles);
}
