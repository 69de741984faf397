/* Finding the groups of SMs (GPCs), from where the blocks of clusters land. */
#pragma once

#include "kernels/api.h"

/* The most blocks that a cluster of the kernel below can have on this GPU. */
typedef void largest_cluster_launcher(struct gpu *gpu, uint32_t *blocks);

/* Runs that many clusters, with no two blocks on an SM at once. Block i writes its SM's id plus
 * `key` to the 32-bit word i of `sms`. */
typedef void cluster_places_launcher(struct gpu *gpu, uint32_t clusters, uint32_t cluster_blocks,
                                     uint32_t key, struct buffer sms);
