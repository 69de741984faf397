/* Which side of a split L2 each SM is on, and which lines are near to it. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/sides.h"
#include "reports/analysis/sides.h"

#define SIDE_SURVEY_CAPABILITIES (CAPABILITY_CYCLE_COUNTER | CAPABILITY_SM_IDS)
#define SIDES_UNCLEAR "the atomics' times show neither one side of L2 nor two"

/* One block ran on each SM, and `times` and `sides` are indexed by block. */
struct side_survey {
    struct side_lines lines;
    const struct side_times *times;
    struct sides sides;
};

/* Times atomics on the lines from every SM. All that it gives lasts until the point ends. */
bool side_survey_take(struct trial *trial, struct side_survey *survey);

/* The index, among all lines, of one of a block's own SIDE_OWN_LINES. */
static inline uint32_t side_survey_line(uint32_t block, uint32_t own)
{
    return SIDE_COMMON_LINES + block * SIDE_OWN_LINES + own;
}

/* Whether that line's home is across the chip from the block's SM. */
static inline bool side_survey_is_far(const struct side_survey *survey, uint32_t block,
                                      uint32_t own)
{
    return survey->times[block].own[own] > survey->sides.thresholds[block];
}
