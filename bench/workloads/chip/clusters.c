#include "bench/workloads/chip/clusters.h"

#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"
#include "kernels/remote.h"

enum { VECTOR_BYTES = 16, LINE_BYTES = 128, VERIFIED_ROUNDS = 4 };

bool clusters_prepare(struct trial *trial, struct clusters *clusters, uint32_t cluster_blocks)
{
    uint32_t count = 0;
    LAUNCH(trial, cluster_count, cluster_blocks, &count);
    if (count == 0)
        return trial_clip(trial);
    clusters->cluster_blocks = cluster_blocks;
    clusters->blocks = count * cluster_blocks;
    trial_note(trial, "sms", clusters->blocks);
    return true;
}

bool clusters_sample_loads(struct trial *trial, const struct clusters *clusters, uint32_t threads,
                           struct sample *sample)
{
    struct data data = data_random(trial->seed);
    struct grid grid = trial_grid(trial, clusters->blocks, threads);
    LAUNCH(trial, remote_loads, grid, clusters->cluster_blocks, data);
    uint32_t sum =
        data_sum(data, 0, 4 * grid.threads) * grid.blocks * grid_rounds(grid) * REMOTE_ROUND_LOADS;
    sample->bytes = grid_timed_thread_rounds(grid) * REMOTE_ROUND_LOADS * VECTOR_BYTES;
    return trial_collect(trial, grid, sum, sample);
}

bool clusters_sample_stores(struct trial *trial, const struct clusters *clusters, uint32_t threads,
                            struct sample *sample)
{
    struct grid grid = trial_grid(trial, clusters->blocks, threads);
    LAUNCH(trial, remote_stores, grid, clusters->cluster_blocks, data_random(trial->seed));
    sample->bytes = grid_timed_thread_rounds(grid) * REMOTE_ROUND_STORES * VECTOR_BYTES;
    return trial_collect(trial, grid, grid.blocks * grid.threads * REMOTE_ROUND_STORES, sample);
}

/* Loads go round a third of L2. Each cluster keeps to its own chunks, and so does each stage if
 * they fit, since two copies of one chunk could merge. */
static uint32_t source_chunks(const struct trial *trial, const struct clusters *clusters,
                              struct cluster_copy_shape shape)
{
    if (shape.route == CLUSTER_TO_NEXT)
        return clusters->blocks * CLUSTER_COPY_OWN_CHUNKS;
    size_t fitting = level_footprint(trial, LEVEL_L2) / shape.chunk_bytes;
    size_t count = clusters->blocks / clusters->cluster_blocks;
    return (uint32_t)round_down(fitting,
                                count * shape.stages <= fitting ? count * shape.stages : count);
}

bool clusters_prepare_copies(struct trial *trial, struct clusters *clusters,
                             enum cluster_route route, uint32_t stages)
{
    struct cluster_copies *copies = &clusters->copies;
    struct cluster_copy_shape shape = {route, clusters->cluster_blocks, .stages = stages};
    size_t room = trial->device->shared_bytes_per_block - CLUSTER_COPY_EXTRA_SHARED_BYTES;
    size_t wanted = smaller(trial_value(trial, "chunk"), room / cluster_copy_shared_chunks(shape));
    shape.chunk_bytes = (uint32_t)round_down(wanted, (size_t)LINE_BYTES * shape.cluster_blocks);
    shape.chunk_count = source_chunks(trial, clusters, shape);
    trial_note(trial, "chunk_bytes", shape.chunk_bytes);
    if (shape.chunk_count == 0)
        return trial_clip(trial);
    size_t bytes = (size_t)shape.chunk_count * shape.chunk_bytes;
    *copies = (struct cluster_copies){trial_memory(trial, MEMORY_DEVICE, bytes),
                                      data_random(trial->seed), shape};
    if (!buffer_exists(copies->source))
        return false;
    LAUNCH(trial, fill, copies->source, bytes, copies->data);
    if (route != CLUSTER_TO_NEXT)
        note_serving_level(trial, bytes);
    return true;
}

static struct grid copy_grid(struct trial *trial, const struct clusters *clusters)
{
    return trial_grid(trial, clusters->blocks,
                      clusters->copies.shape.stages * CLUSTER_COPY_STAGE_WARPS *
                          trial->device->warp_lanes);
}

bool clusters_sample_copies(struct trial *trial, const struct clusters *clusters,
                            struct sample *sample)
{
    struct cluster_copy_shape shape = clusters->copies.shape;
    struct grid grid = copy_grid(trial, clusters);
    LAUNCH(trial, cluster_copies, grid, &clusters->copies, false);
    uint32_t round_chunks = grid.blocks * shape.stages;
    sample->bytes = (double)round_chunks * grid.iterations * shape.chunk_bytes;
    return trial_collect(trial, grid, round_chunks * grid_rounds(grid) * grid.warp_lanes, sample);
}

bool clusters_verify_copies(struct trial *trial, const struct clusters *clusters)
{
    const struct cluster_copies *copies = &clusters->copies;
    struct cluster_copy_shape shape = copies->shape;
    struct grid grid = copy_grid(trial, clusters);
    grid.iterations = VERIFIED_ROUNDS - 1;
    /* The error is planted at the end of chunk 0, and shows wherever that chunk lands. */
    if (!mismatches_plant(trial, buffer_at(copies->source, shape.chunk_bytes - 1)))
        return false;
    uint32_t right = 0;
    for (uint32_t i = 0; i < grid.blocks * shape.stages; i++) {
        struct chunk_sequence sequence =
            chunk_sequence_of(shape, grid.blocks, i / shape.stages, i % shape.stages);
        for (uint32_t round = 0; round < VERIFIED_ROUNDS; round++) {
            right += shape.chunk_bytes / VECTOR_BYTES - (sequence.chunk == 0);
            chunk_sequence_advance(&sequence);
        }
    }
    LAUNCH(trial, cluster_copies, grid, copies, true);
    return trial_collect(trial, grid, right, &(struct sample){0});
}
