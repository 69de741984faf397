/* Values that move between the lanes of a warp. */
#pragma once

#include "kernels/api.h"

/* Odd, so that a round does not end where it began. */
enum { SHUFFLE_ROUND_HOPS = 33 };

/* Lane i starts with i + 1, and every hop adds 1, modulo the warp's lanes. The checksum is the sum
 * of what each warp's first lane ends with. */
typedef void shuffles_launcher(struct gpu *gpu, struct grid grid);
