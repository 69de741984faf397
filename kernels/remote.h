/* The shared memory of another block in the cluster. */
#pragma once

#include "kernels/data.h"

enum {
    REMOTE_BYTES = 16384,
    REMOTE_ROUND_LOADS = 8,
    REMOTE_ROUND_HOPS = 32,
    REMOTE_CHASE_NODES = 127
};

/* In clusters of two, each block reads the other's shared memory, which holds `data`. A thread
 * loads its own 16 bytes again and again; the checksum is the sum of all that was loaded. */
typedef void remote_loads_launcher(struct gpu *gpu, struct grid grid, struct data data);
/* In such clusters, each block chases consecutive nodes in the other's shared memory, with
 * REMOTE_ROUND_HOPS hops in a round. The checksum is the node at which each block's one thread
 * ends. */
typedef void remote_chase_launcher(struct gpu *gpu, struct grid grid);
