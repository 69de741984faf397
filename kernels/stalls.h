/* Loads from DRAM that are timed one by one, which shows the few that something holds up. */
#pragma once

#include "kernels/chase.h"

enum { STALL_HOPS = 64, STALL_MOST_ROUNDS = 8, STALL_RELOADS = 256 };

/* A chase past L1 from one thread of each block, which takes STALL_HOPS in every round, and
 * times all but the last of them. `cycles` gets 16 bits for each such hop of each block's timed
 * rounds, of which there are STALL_MOST_ROUNDS at most. The checksum is as for struct chase. */
typedef void timed_hops_launcher(struct gpu *gpu, struct grid grid, const struct chase *chase,
                                 struct buffer cycles);

/* One thread of each block drops a line of its own from L2 and loads it again, STALL_RELOADS times,
 * with random pauses. Block b has node b of `lines`, whose contents are lost. `times` gets the
 * cycles at which each load began and ended, as 32 bits each. */
typedef void reloads_launcher(struct gpu *gpu, struct grid grid, struct buffer base,
                              const struct chain *lines, struct buffer times);
