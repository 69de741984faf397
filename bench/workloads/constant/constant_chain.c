#include "bench/workloads/constant/constant_chain.h"

#include "bench/workloads/common/copies.h"

bool constants_upload(struct trial *trial, struct buffer *table, struct buffer from, size_t bytes)
{
    if (trial->gpu->backend->capabilities & CAPABILITY_SYMBOLS) {
        LAUNCH(trial, copy_to_symbol, SYMBOL_CONSTANT, from, bytes);
        return true;
    }
    *table = whole_allocation(trial, SYMBOL_BYTES);
    return buffer_exists(*table) && trial_copy(trial, *table, from, bytes);
}

bool constant_chain_prepare(struct trial *trial, struct constant_chain *constants,
                            struct chain chain, uint32_t lanes, uint32_t distinct)
{
    size_t bytes = chain.nodes * chain.stride_bytes;
    if (chain.nodes < 2 || bytes > SYMBOL_BYTES)
        return trial_skip(trial, "the chain needs two nodes or more, within %d bytes",
                          SYMBOL_BYTES);
    struct buffer pinned = trial_memory(trial, MEMORY_PINNED, bytes);
    uint32_t *words = pinned.host;
    if (!words)
        return false;
    for (uint32_t position = 0; position < chain.nodes; position++)
        words[chain_offset(&chain, position) / 4] = (uint32_t)chain_offset(&chain, position + 1);
    *constants = (struct constant_chain){.chain = chain, .lanes = lanes, .distinct = distinct};
    return constants_upload(trial, &constants->table, pinned, bytes);
}

bool constant_chain_sample(struct trial *trial, const struct constant_chain *constants,
                           struct sample *sample)
{
    struct grid grid = trial_grid(trial, 1, constants->lanes);
    struct constant_chase chase = {.warm_hops = constants->chain.nodes};
    uint32_t ends = 0;
    for (uint32_t lane = 0; lane < constants->lanes; lane++) {
        uint32_t start = lane % constants->distinct;
        chase.starts[lane] = (uint32_t)chain_offset(&constants->chain, start);
        ends += (uint32_t)chain_offset(&constants->chain,
                                       start + grid_rounds(grid) * CONSTANT_ROUND_HOPS);
    }
    LAUNCH(trial, constant_chase, grid, constants->table, &chase);
    sample->operations = (double)grid.iterations * CONSTANT_ROUND_HOPS;
    return trial_collect(trial, grid, ends, sample);
}
