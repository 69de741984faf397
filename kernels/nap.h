/* A kernel that keeps the GPU awake and does no work. */
#pragma once

#include "kernels/api.h"

/* Each thread sleeps for some microseconds in a round. The checksum is the sum of their rounds. */
typedef void nap_launcher(struct gpu *gpu, struct grid grid);
