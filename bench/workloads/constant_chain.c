#include "bench/workloads/constant_chain.h"

bool constant_chain_prepare(struct trial *trial, struct chain chain, uint32_t lanes,
                            uint32_t distinct)
{
    size_t bytes = chain.nodes * chain.stride_bytes;
    if (chain.nodes < 2 || bytes > SYMBOL_BYTES)
        return trial_skip(trial, "the chain needs two nodes or more, within %d bytes",
                          SYMBOL_BYTES);
    uint32_t *words = trial_memory(trial, MEMORY_PINNED, bytes);
    if (!words)
        return false;
    for (uint32_t position = 0; position < chain.nodes; position++)
        words[chain_offset(&chain, position) / 4] = (uint32_t)chain_offset(&chain, position + 1);
    copy_to_symbol(SYMBOL_CONSTANT, words, bytes);
    *(struct constant_chain *)trial->state = (struct constant_chain){chain, lanes, distinct};
    return true;
}

bool constant_chain_sample(struct trial *trial, struct sample *sample)
{
    const struct constant_chain *state = trial->state;
    struct grid grid = trial_grid(trial, 1, state->lanes);
    struct constant_chase chase = {.warm_hops = state->chain.nodes};
    uint32_t ends = 0;
    for (uint32_t lane = 0; lane < state->lanes; lane++) {
        uint32_t start = lane % state->distinct;
        chase.starts[lane] = (uint32_t)chain_offset(&state->chain, start);
        ends +=
            (uint32_t)chain_offset(&state->chain, start + grid_rounds(grid) * CONSTANT_ROUND_HOPS);
    }
    launch_constant_chase(grid, &chase);
    sample->operations = (double)grid.iterations * CONSTANT_ROUND_HOPS;
    return trial_collect(trial, grid, ends, sample);
}
