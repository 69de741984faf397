#include "bench/workloads/register/fma_operands.h"

#include "kernels/data.h"

bool fma_operands_prepare(struct trial *trial, struct fma_operands *operands)
{
    enum { FLOAT_ONE_BITS = 0x3F800000, BYTES = 256 * sizeof(float) };
    trial_set_limit_per_cycle(trial, trial->device->register_bytes_per_cycle);
    operands->values = trial_memory(trial, MEMORY_DEVICE, BYTES);
    if (!buffer_exists(operands->values))
        return false;

    LAUNCH(trial, fill, operands->values, BYTES, (struct data){.first = FLOAT_ONE_BITS});
    return true;
}

bool fma_operands_collect(struct trial *trial, struct grid grid, uint32_t round_operations,
                          struct sample *sample)
{
    sample->operations = grid_timed_warp_rounds(grid) * round_operations;
    sample->bytes = sample->operations * grid.warp_lanes * 3 * sizeof(float);
    uint32_t total = grid.blocks * grid.threads * grid_rounds(grid) * round_operations;
    return trial_collect(trial, grid, total, sample);
}
