/* Traffic between the blocks of clusters that fill the GPU, one block to an SM. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/cluster_copy.h"

#define CLUSTER_PARAMETER(...)                                                     \
    {                                                                              \
        .name = "cluster", .unit = "count", .help = "blocks in a cluster",         \
        .title = "Blocks in a cluster", .scale = SCALE_LOG, .max = 16, __VA_ARGS__ \
    }

#define CLUSTER_CHUNK_PARAMETER(...)                                                       \
    BYTES_PARAMETER("chunk", .help = "bytes in a stage of bulk copies, or as many as fit", \
                    .min = 2 * KIB, __VA_ARGS__)

struct clusters {
    uint32_t cluster_blocks;
    uint32_t blocks; /* in all the clusters that run at once, which may leave some SMs idle */
    struct cluster_copies copies;
};

/* Clips the point if the GPU has no clusters of that size. */
bool clusters_prepare(struct trial *trial, struct clusters *clusters, uint32_t cluster_blocks);

bool clusters_sample_loads(struct trial *trial, const struct clusters *clusters, uint32_t threads,
                           struct sample *sample);
bool clusters_sample_stores(struct trial *trial, const struct clusters *clusters, uint32_t threads,
                            struct sample *sample);

/* Follows clusters_prepare. It reads CLUSTER_CHUNK_PARAMETER. */
bool clusters_prepare_copies(struct trial *trial, struct clusters *clusters,
                             enum cluster_route route, uint32_t stages);
/* Counts the bytes that blocks receive. */
bool clusters_sample_copies(struct trial *trial, const struct clusters *clusters,
                            struct sample *sample);
/* Checks every word of several rounds. */
bool clusters_verify_copies(struct trial *trial, const struct clusters *clusters);
