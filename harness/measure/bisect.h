/* Adding points to a measured curve where its steps are not yet placed well enough. */
#pragma once

#include "harness/probe/probe.h"

/* Calls `measure` for each x that is worth adding, which is always a multiple of `grain`.
 * `measure` inserts the point into `series`, and returns false to end the bisection. */
void sweep_bisect(const struct series *series, uint64_t grain, enum bisection bisection,
                  bool (*measure)(void *context, uint64_t x), void *context);
