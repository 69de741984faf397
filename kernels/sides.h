/* Finding which side of a split L2 each SM and each line is on, and timing loads by that. */
#pragma once

#include "kernels/chain.h"

/* All SMs time the same common lines, which shows their sides. Each also has lines of its own. */
enum { SIDE_COMMON_LINES = 128, SIDE_OWN_LINES = 256, SIDE_ROUND_HOPS = 16 };

/* Line i lies at chain_offset(&layout, i): first the common lines, then each block's own. */
struct side_lines {
    struct buffer base;
    struct chain layout;
};

/* What one block measured: the cycles of a few dependent atomics on each line. */
struct side_times {
    uint32_t sm;
    uint32_t common[SIDE_COMMON_LINES], own[SIDE_OWN_LINES];
};

/* Line i gets a pointer to line next[i], where `next` holds 32-bit words; or to itself, if there is
 * no `next`. */
typedef void side_links_launcher(struct gpu *gpu, const struct side_lines *lines,
                                 struct buffer next);
/* One block on each SM writes its struct side_times to `times`. The lines must point to themselves.
 */
typedef void side_map_launcher(struct gpu *gpu, const struct side_lines *lines, uint32_t blocks,
                               struct buffer times);

/* An entry of the table `sms` below, whose index is the SM's id. */
struct side_of_sm {
    uint32_t side, first_line;
};

/* Each SM loads the lines whose home is on its own side, which leaves no copy on the other. `homes`
 * has each line's side, in one byte. */
typedef void side_warming_launcher(struct gpu *gpu, const struct side_lines *lines, uint32_t blocks,
                                   struct buffer sms, struct buffer homes);
/* One thread of each SM chases from its first line. The checksum is the byte offset where it ends.
 */
typedef void side_chase_launcher(struct gpu *gpu, struct grid grid, const struct side_lines *lines,
                                 struct buffer sms);
