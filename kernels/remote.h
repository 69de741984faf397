/* The shared memory of another block in the cluster. Each block has an SM to itself. */
#pragma once

#include "kernels/data.h"

enum { REMOTE_BYTES = 16384, REMOTE_ROUND_LOADS = 8, REMOTE_ROUND_STORES = 4 };
enum { REMOTE_ROUND_HOPS = 32, REMOTE_CHASE_NODES = 127 };

/* How many clusters of such blocks the GPU runs at once; 0 if it has none of that size. */
typedef void cluster_count_launcher(struct gpu *gpu, uint32_t cluster_blocks, uint32_t *clusters);

/* Each block reads the shared memory of the next in its cluster, which holds `data`. A thread loads
 * its own 16 bytes again and again; the checksum is the sum of all that was loaded. */
typedef void remote_loads_launcher(struct gpu *gpu, struct grid grid, uint32_t cluster_blocks,
                                   struct data data);
/* Each block writes to the next in its cluster, with new values in each round. The checksum counts
 * the vectors of 16 bytes in which a block finds its neighbour's last round. */
typedef void remote_stores_launcher(struct gpu *gpu, struct grid grid, uint32_t cluster_blocks,
                                    struct data data);
/* In clusters of two, each block chases consecutive nodes in the other's shared memory, with
 * REMOTE_ROUND_HOPS hops in a round. The checksum is the node at which each block's one thread
 * ends. */
typedef void remote_chase_launcher(struct gpu *gpu, struct grid grid);
