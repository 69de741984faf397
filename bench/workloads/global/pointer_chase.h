/* Pointer chases through global, texture or mapped host memory. One operation is one hop. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/chase.h"

/* One node in each line of this size, unless a probe is about the stride. */
enum { CHASE_STRIDE_BYTES = 128 };

struct pointer_chase {
    struct chase chase;
    bool warm_once;      /* the caches are warmed before the first sample only */
    uint32_t iterations; /* if set, instead of the calibrated count */
};

/* A shuffled chain over `bytes`. */
struct chain chain_over(const struct trial *trial, uint64_t bytes, uint64_t stride_bytes);

/* Lays the chain out in new memory. `sm` counts the SMs that this process can use from 0, or is
 * CHASE_EVERY_SM. */
bool pointer_chase_build(struct trial *trial, struct pointer_chase *pointer_chase,
                         enum chase_path path, int sm, struct chain chain, enum memory memory);
/* Sets the warming, so that samples find the caches as an endless walk round the chain would leave
 * them. */
void pointer_chase_keep_warm(const struct trial *trial, struct pointer_chase *pointer_chase);
/* Pushes the chain out of L2. Each sample then walks nodes that nothing has touched since. */
bool pointer_chase_evict(struct trial *trial);
/* Builds a shuffled chain over `bytes`, and keeps it warm. */
bool pointer_chase_prepare_warm(struct trial *trial, struct pointer_chase *pointer_chase,
                                enum chase_path path, int sm, uint64_t bytes);
/* Builds a shuffled chain that only DRAM holds. */
bool pointer_chase_prepare_cold(struct trial *trial, struct pointer_chase *pointer_chase, int sm);

bool pointer_chase_sample(struct trial *trial, struct pointer_chase *pointer_chase,
                          struct sample *sample);
/* The second half of pointer_chase_sample, for a probe that launches its own kernel. */
bool pointer_chase_collect(struct trial *trial, struct pointer_chase *pointer_chase,
                           struct grid grid, struct sample *sample);
