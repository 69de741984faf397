/* The yardstick, in a file of its own because CUB is slow to compile. */
#pragma once

#include "kernels/sums.h"

/* Each returns the scratch bytes that it needs. Given no scratch, it does nothing else. */
size_t cub_reduce(sums sums);
size_t cub_scan(sums sums, bool inclusive);
