/* Atomics, barriers, and a pipe between two warps. */
#pragma once

#include "kernels/api.h"

enum { ATOMIC_ROUND_ADDS = 4, BARRIER_ROUND_WAITS = 32, PIPE_MAX_SLOTS = 2, PIPE_MAX_BYTES = 8192 };

/* Each run of `sharers` neighbouring threads adds to its first thread's word, each thread its
 * lane's number plus one. For shared memory, the checksum is the sum of the words; `counters` has
 * `sets` sets, each with a word for each thread of the grid, and every add takes the next set. */
typedef void shared_atomics_launcher(struct gpu *gpu, struct grid grid, uint32_t sharers);
typedef void global_atomics_launcher(struct gpu *gpu, struct grid grid, uint32_t sharers,
                                     struct buffer counters, uint32_t sets);

/* Once a round, the threads pass a token on by one warp, and add 1 to it. The checksum is the sum
 * of the tokens, which start at 0. */
typedef void barriers_launcher(struct gpu *gpu, struct grid grid);

/* Blocks of two warps. In round r, the first sends `bytes`, a power of two from 512,
 * whose words are all r + 1, through a ring of 1 or 2 `slots`. The checksum is the sum of all that
 * the second receives. */
typedef void pipe_launcher(struct gpu *gpu, struct grid grid, uint32_t bytes, uint32_t slots);
