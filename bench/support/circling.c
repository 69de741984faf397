#include "bench/support/circling.h"

#include "bench/support/streaming.h"

size_t level_footprint(const struct trial *trial, enum level level)
{
    if (level == LEVEL_L1)
        return 16 * KIB;
    /* Under half, since both partitions of a split L2 keep a copy of what both read. */
    if (level == LEVEL_L2)
        return round_down(trial->device->l2_bytes / 3, STREAM_GRAIN_BYTES);
    return device_dram_footprint(trial->device);
}

struct circling circling_for(const struct trial *trial, enum level level)
{
    return (struct circling){
        .circuit = {.access = level == LEVEL_L1 ? CIRCUIT_CA : CIRCUIT_CG, .vectors = 4},
        .blocks = trial->device->sm_count,
        .threads = BLOCK_THREADS,
        .blocks_share = level == LEVEL_L1};
}

static uint32_t warps_of(const struct circling *circling, uint32_t blocks)
{
    return blocks * circling->threads / WARP_LANES;
}

bool circling_prepare(struct trial *trial, struct circling *circling, size_t bytes)
{
    struct circuit *circuit = &circling->circuit;
    size_t chunk_bytes = circuit_chunk_bytes(circuit->vectors);
    circuit->chunks = (uint32_t)(bytes / chunk_bytes);
    if (circuit->chunks == 0)
        return trial_skip(trial, "the buffer needs at least %zu bytes", chunk_bytes);
    circuit->step = warps_of(circling, circling->blocks_share ? 1 : circling->blocks);
    if (bytes >= device_dram_footprint(trial->device))
        circuit->chunks = (uint32_t)round_down(circuit->chunks + circuit->step - 1, circuit->step);
    else if (circling->own_chunks && circuit->chunks > circuit->step)
        circuit->chunks = (uint32_t)round_down(circuit->chunks, circuit->step);
    bytes = circuit->chunks * chunk_bytes;
    /* The chip merges loads of one line that neighbouring SMs issue at the same time, so blocks
     * that share the ring start far apart. */
    circuit->block_spacing =
        circling->blocks_share ? (uint32_t)(0.382 * circuit->chunks) | 1 : warps_of(circling, 1);
    circuit->data = data_random(trial->seed);
    circuit->base = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!circuit->base)
        return false;
    launch_fill(circuit->base, bytes,
                circuit->access == CIRCUIT_STORE ? data_random(~trial->seed) : circuit->data);
    note_serving_level(trial, bytes);
    return true;
}

static uint32_t expected_sum(const struct circling *circling, struct grid grid)
{
    const struct circuit *circuit = &circling->circuit;
    uint64_t words = circuit_chunk_bytes(circuit->vectors) / 4;
    uint32_t sum = 0;
    /* Those who share a step cover one unbroken range of chunks between them. */
    for (uint32_t block = 0; block < (circling->blocks_share ? grid.blocks : 1); block++)
        sum += data_ring_sum(circuit->data, words * circuit->chunks,
                             words * (circuit->start + block * circuit->block_spacing),
                             words * circuit->step * grid_rounds(grid));
    return circuit->access == CIRCUIT_STORE ? 0 : sum;
}

bool circling_sample(struct trial *trial, struct sample *sample)
{
    struct circling *circling = trial->state;
    struct circuit *circuit = &circling->circuit;
    struct grid grid = trial_grid(trial, circling->blocks, circling->threads);
    launch_circuit(grid, circuit);
    uint32_t sum = expected_sum(circling, grid);
    /* The next sample goes on from here, so that it finds nothing of this one in a cache. */
    circuit->start = (uint32_t)((circuit->start + (uint64_t)circuit->step * grid_rounds(grid)) %
                                circuit->chunks);
    sample->bytes = grid_timed_warp_rounds(grid) * (double)circuit_chunk_bytes(circuit->vectors);
    return trial_collect(trial, grid, sum, sample);
}

bool circling_verify(struct trial *trial)
{
    struct circling *circling = trial->state;
    if (circling->circuit.access != CIRCUIT_STORE)
        return true;
    struct sample read_back = {0};
    circling->circuit.access = CIRCUIT_CG;
    return circling_sample(trial, &read_back);
}
