#include "bench/workloads/global/pointer_chase.h"

#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/common/textures.h"
#include "bench/workloads/global/stream.h"

enum { MAX_NODES = 1 << 28, MOST_SMS_IN_TURN = 13 };

/* L1 starts every kernel empty, so a chain that it might hold is warmed in every sample. */
enum { MAX_L1_NODES = 1 << 14 };

struct chain chain_over(const struct trial *trial, uint64_t bytes, uint64_t stride_bytes)
{
    uint64_t nodes = bytes / stride_bytes;
    return (struct chain){.nodes = nodes > MAX_NODES ? 0 : (uint32_t)nodes,
                          .stride_bytes = stride_bytes,
                          .key = hash32(trial->seed)};
}

bool pointer_chase_build(struct trial *trial, struct pointer_chase *pointer_chase,
                         enum chase_path path, int sm, struct chain chain, enum memory memory)
{
    struct chase *chase = &pointer_chase->chase;
    size_t bytes = chain.nodes * chain.stride_bytes;
    if (chain.nodes < 2)
        return trial_skip(trial, "a chain has from 2 to %d nodes", MAX_NODES);
    *chase = (struct chase){.base = path == CHASE_TEXTURE ? texture_memory(trial, bytes)
                                                          : trial_memory(trial, memory, bytes),
                            .chain = chain,
                            .path = path,
                            .warms_every_launch = (size_t)chain.nodes * CHASE_STRIDE_BYTES <=
                                                  trial->device->emptied_cache_bytes,
                            .sm = sm == CHASE_EVERY_SM ? sm : trial->device->sm_ids[sm],
                            .block_spacing =
                                sm == CHASE_EVERY_SM ? chain.nodes / trial->device->sm_count : 0};
    struct texture_source words = {TEXTURE_WORDS, chase->base, bytes};
    if (!buffer_exists(chase->base) ||
        (path == CHASE_TEXTURE && !texture_create(trial, &words, &chase->texture)))
        return false;
    LAUNCH(trial, chain_build, chase);
    return true;
}

void pointer_chase_keep_warm(const struct trial *trial, struct pointer_chase *pointer_chase)
{
    uint32_t nodes = pointer_chase->chase.chain.nodes;
    /* The warming takes two laps, or as many nodes as fill L2 several times over. */
    uint64_t filling = device_dram_footprint(trial->device) / 2 / CHASE_STRIDE_BYTES;
    uint32_t count = 2 * nodes < filling ? 2 * nodes : (uint32_t)filling;
    /* Nodes that are warmed at once lose their order, which blurs an edge by their share. */
    uint32_t lanes = (uint32_t)smaller(nodes / 64, trial->device->block_threads);
    pointer_chase->chase.warming = (struct chase_warming){
        .first = nodes - count % nodes, .count = count, .lanes = lanes ? lanes : 1};
    pointer_chase->warm_once = !pointer_chase->chase.warms_every_launch &&
                               (nodes > MAX_L1_NODES || pointer_chase->chase.path == CHASE_PAST_L1);
    /* Each launch on a CPU may go to another core, with caches of its own. So every sample warms a
     * chain that a cache might hold, and none warms a longer one. */
    if (on_cpu(trial)) {
        bool may_fit = nodes <= device_dram_footprint(trial->device) / 3 / CHASE_STRIDE_BYTES;
        pointer_chase->chase.warming.count = may_fit ? nodes : 0;
        pointer_chase->warm_once = false;
    }
}

bool pointer_chase_evict(struct trial *trial)
{
    struct stream flush;
    if (!stream_prepare_flush(trial, &flush))
        return false;
    stream_launch(trial, &flush);
    return true;
}

bool pointer_chase_prepare_warm(struct trial *trial, struct pointer_chase *pointer_chase,
                                enum chase_path path, int sm, uint64_t bytes)
{
    struct chain chain = chain_over(trial, bytes, CHASE_STRIDE_BYTES);
    if (!pointer_chase_build(trial, pointer_chase, path, sm, chain, MEMORY_DEVICE))
        return false;
    pointer_chase_keep_warm(trial, pointer_chase);
    return true;
}

bool pointer_chase_prepare_cold(struct trial *trial, struct pointer_chase *pointer_chase, int sm)
{
    /* An evicted chain need not be huge, and a smaller one keeps TLB misses out of the latency. */
    size_t bytes = device_dram_footprint(trial->device) / 2;
    struct chain chain = chain_over(trial, bytes, CHASE_STRIDE_BYTES);
    return pointer_chase_build(trial, pointer_chase, CHASE_PAST_L1, sm, chain, MEMORY_DEVICE) &&
           pointer_chase_evict(trial);
}

bool pointer_chase_collect(struct trial *trial, struct pointer_chase *pointer_chase,
                           struct grid grid, struct sample *sample)
{
    struct chase *chase = &pointer_chase->chase;
    uint32_t hops = grid_rounds(grid) * CHASE_ROUND_HOPS;
    uint32_t chasers = chase->sm == CHASE_EVERY_SM ? grid.blocks : 1;
    uint32_t ends = 0;
    for (uint32_t block = 0; block < chasers; block++)
        ends += (uint32_t)chain_offset(&chase->chain,
                                       chase->start + block * chase->block_spacing + hops);
    chase->start = (chase->start + hops) % chase->chain.nodes;
    if (!trial_collect(trial, grid, ends, sample))
        return false;
    sample->operations = (double)grid.iterations * CHASE_ROUND_HOPS;
    sample->cycles = sample->median_cycles;
    return true;
}

static bool sample_once(struct trial *trial, struct pointer_chase *pointer_chase,
                        struct sample *sample)
{
    struct grid grid = full_grid(trial);
    if (pointer_chase->iterations)
        grid.iterations = pointer_chase->iterations;
    LAUNCH(trial, chase, grid, &pointer_chase->chase);
    if (pointer_chase->warm_once)
        pointer_chase->chase.warming.count = 0;
    return pointer_chase_collect(trial, pointer_chase, grid, sample);
}

/* A launch that is timed from outside takes as long as its slowest SM. So a few SMs, spread over
 * the chip, chase one after the other, and the sample is their median. */
static bool sample_in_turn(struct trial *trial, struct pointer_chase *pointer_chase,
                           struct sample *sample)
{
    size_t count = smaller(trial->device->sm_count, MOST_SMS_IN_TURN);
    double seconds[MOST_SMS_IN_TURN];
    for (size_t i = 0; i < count; i++) {
        struct pointer_chase one = *pointer_chase;
        one.chase.sm = (int)(i * trial->device->sm_count / count);
        one.chase.block_spacing = 0;
        if (!sample_once(trial, &one, sample))
            return false;
        pointer_chase->chase.start = one.chase.start;
        seconds[i] = sample->seconds;
    }
    sample->seconds = sample->cycles = statistics_median(seconds, count);
    return true;
}

bool pointer_chase_sample(struct trial *trial, struct pointer_chase *pointer_chase,
                          struct sample *sample)
{
    bool in_turn =
        pointer_chase->chase.sm == CHASE_EVERY_SM && !trial_has(trial, CAPABILITY_CYCLE_COUNTER);
    return (in_turn ? sample_in_turn : sample_once)(trial, pointer_chase, sample);
}
