/* A kernel that does nothing, to time what a launch costs. */
#pragma once

#include "kernels/api.h"

/* One thread. If `counter` exists, it adds 1 to that 32-bit word. */
typedef void empty_launcher(struct gpu *gpu, struct buffer counter);

/* Builds a graph of that many empty kernels, each of which waits for the one before. `graph` is
 * NULL if that fails, and the next wait has the error. These three need CAPABILITY_GRAPHS. */
typedef void empty_graph_launcher(struct gpu *gpu, struct buffer counter, uint32_t kernels,
                                  void **graph);
typedef void graph_run_launcher(struct gpu *gpu, void *graph);
typedef void graph_release_launcher(struct gpu *gpu, void *graph);
