/* Setting a part of L2 aside. */
#pragma once

#include "harness/measure/trial.h"

/* Kernels in the default queue keep this buffer in L2 until the point ends. Then its lines are
 * cleared and the set-aside is as it was, so that later probes see the whole L2. */
bool persistence_start(struct trial *trial, struct buffer buffer, size_t bytes);

/* For data that L2 was asked to keep: it becomes ordinary when the point ends. The driver's own
 * reset of all such lines would slow every later launch from a graph. */
void persistence_end_afterwards(struct trial *trial, struct buffer buffer, size_t bytes);
