/* Finding which side of a split L2 each SM and each line is on, and timing loads by that. */
#pragma once

#include "kernels/chain.h"

/* All SMs time the same common lines, which shows their sides. Each also has lines of its own. */
enum { SIDE_COMMON_LINES = 128, SIDE_OWN_LINES = 256, SIDE_ROUND_HOPS = 16 };

/* Line i lies at chain_offset(&layout, i): first the common lines, then each block's own. */
struct side_lines {
    char *base;
    struct chain layout;
};

/* What one block measured: the cycles of a few dependent atomics on each line. */
struct side_times {
    uint32_t sm;
    uint32_t common[SIDE_COMMON_LINES], own[SIDE_OWN_LINES];
};

/* Line i gets a pointer to line next[i], or to itself if `next` is NULL. */
CUDA_API void launch_side_links(const struct side_lines *lines, const uint32_t *next);
/* One block on each SM. The lines must point to themselves. */
CUDA_API void launch_side_map(const struct side_lines *lines, uint32_t blocks,
                              struct side_times *times);

/* By the SM's id. */
struct side_of_sm {
    uint32_t side, first_line;
};

/* Each SM loads the lines whose home is on its own side, which leaves no copy on the other. */
CUDA_API void launch_side_warming(const struct side_lines *lines, uint32_t blocks,
                                  const struct side_of_sm *sms, const uint8_t *homes);
/* One thread of each SM chases from its first line. The checksum is the byte offset where it ends.
 */
CUDA_API void launch_side_chase(struct grid grid, const struct side_lines *lines,
                                const struct side_of_sm *sms);
