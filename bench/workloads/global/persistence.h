/* Setting a part of L2 aside. */
#pragma once

#include "harness/measure/trial.h"

/* Kernels in the default queue keep this buffer in L2 until the point ends. Then its lines are
 * cleared and the set-aside is as it was, so that later probes see the whole L2. */
bool persistence_start(struct trial *trial, struct buffer buffer, size_t bytes);

/* When the point ends, lines that it asked L2 to evict last become normal again. */
void persistence_clear_afterwards(struct trial *trial);
