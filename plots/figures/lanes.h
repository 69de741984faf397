/* The figure of `memstrata layout`: the worst access's lanes against the banks or sectors that they
 * touch. For a tile, the same access in the best layout stands beside it. */
#pragma once

#include "reports/layout/answer.h"

/* Whether the path's extension names a format that gnuplot can draw, and the file can be written.
 */
bool lanes_figure_check(const char *path, struct failure *failure);

bool lanes_figure_write(const struct layout_answer *answer, const char *path, struct pool *pool,
                        struct failure *failure);
