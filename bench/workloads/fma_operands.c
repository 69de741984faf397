#include "bench/workloads/fma_operands.h"

#include "kernels/data.h"

bool fma_operands_prepare(struct trial *trial)
{
    enum { FLOAT_ONE_BITS = 0x3F800000, BYTES = 256 * sizeof(float) };
    /* Four schedulers, each with two banks that give one operand of a warp in a cycle. */
    trial_set_limit_per_cycle(trial, 4 * 2 * WARP_LANES * sizeof(float));
    struct fma_operands *ones = trial->state;
    ones->values = trial_memory(trial, MEMORY_DEVICE, BYTES);
    if (ones->values)
        launch_fill(ones->values, BYTES, (struct data){.first = FLOAT_ONE_BITS});
    return ones->values != NULL;
}

bool fma_operands_collect(struct trial *trial, struct grid grid, uint32_t round_operations,
                          struct sample *sample)
{
    sample->operations = grid_timed_warp_rounds(grid) * round_operations;
    sample->bytes = sample->operations * WARP_LANES * 3 * sizeof(float);
    uint32_t total = grid.blocks * grid.threads * grid_rounds(grid) * round_operations;
    return trial_collect(trial, grid, total, sample);
}
