/* Adding points to a measured curve where its steps are not yet placed well enough. */
#pragma once

#include "reports/result/result.h"

/* Calls `measure` for each x that is worth adding, which is always a multiple of `grain`.
 * `measure` inserts the point into `series`, and returns false to end the bisection. On a
 * `rough` curve, only high steps are placed, and less finely. */
void sweep_bisect(const struct series *series, uint64_t grain, bool rough,
                  bool (*measure)(void *context, uint64_t x), void *context);
