#include "bench/probes/probes.h"
#include "bench/workloads/shared/shared_request.h"

static bool prepare(struct trial *trial)
{
    struct instruction load = request_matrix_instruction(trial, false);
    return request_needs(trial, &load);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct instruction load = request_matrix_instruction(trial, false);
    struct grid grid = trial_grid(trial, 1, REQUEST_LANES);
    LAUNCH(trial, matrix_chase, grid, load.matrices, load.transposed);
    uint32_t last_copy = grid_rounds(grid) * REQUEST_ROUND_ACCESSES % MATRIX_CHASE_COPIES;
    uint32_t ends = 0;
    for (uint32_t lane = 0; lane < REQUEST_LANES; lane++)
        ends += last_copy * MATRIX_CHASE_COPY_BYTES + lane * MATRIX_ROW_BYTES;
    sample->operations = (double)grid.iterations * REQUEST_ROUND_ACCESSES;
    return trial_collect(trial, grid, ends, sample);
}

const struct probe shared_matrix_latency_probe = {
    .name = "shared.matrix_latency",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2072,
    .summary = "Latency of matrix loads",
    .method = "One warp chases addresses with ldmatrix, with no conflicts. Each lane receives the "
              "address of its next row, so a hop is one instruction.",
    .reading = "Each bar is the time until all of the instruction's matrices have arrived.",
    .figure = FIGURE_BARS,
    .parameters = {MATRICES_PARAMETER, TRANS_PARAMETER},
    .metrics = {&metric_latency},
    .clock = PACED_BY_SM,
    .findings = {{"matrix.latency", "ldmatrix.x4 latency", .tolerance = TOLERANCE_ON_CHIP,
                  .at = "matrices=4 trans=no"}},
    .sampling = {.sample_seconds = 25e-6},
    .prepare = prepare,
    .sample = sample,
};
