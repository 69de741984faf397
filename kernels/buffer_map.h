/* Copies by the CPU, to or from a device buffer that is mapped into its address space meanwhile. */
#pragma once

#include "kernels/api.h"

/* One of `to` and `from` is host memory. Unlike a kernel's launcher, this waits for the mapping. */
typedef void copy_through_map_launcher(struct gpu *gpu, struct buffer to, struct buffer from,
                                       size_t bytes);
