/* A loop whose length in code is chosen at run time. */
#pragma once

#include "kernels/api.h"

/* A segment is 128 instructions of 16 bytes: its multiply-adds, a comparison and a branch. */
enum { CODE_SEGMENT_BYTES = 2048, CODE_SEGMENT_ADDS = 126, CODE_MAX_SEGMENTS = 256 };

/* A round runs the first `segments`. `one` is 1, which the compiler must not know. The checksum is
 * the number of multiply-adds done. */
typedef void code_loop_launcher(struct gpu *gpu, struct grid grid, uint32_t segments, uint32_t one);
