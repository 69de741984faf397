/* Loops of straight code, in many lengths. */
#pragma once

#include "kernels/api.h"

/* A loop's own counting takes the place of its last few multiply-adds. */
enum { CODE_INSTRUCTION_BYTES = 16, CODE_COUNTING_INSTRUCTIONS = 3 };

/* The lengths in KiB. Most caches are a power of two, so each of those has a close neighbour. */
#define CODE_LOOP_KIB \
    2, 4, 6, 8, 12, 14, 16, 20, 24, 30, 32, 40, 48, 62, 64, 80, 96, 126, 128, 160, 192, 256, 384

HOST_AND_DEVICE uint32_t code_loop_adds(uint32_t kib)
{
    return kib * 1024 / CODE_INSTRUCTION_BYTES - CODE_COUNTING_INSTRUCTIONS;
}

/* `one` is 1, which the compiler must not know. The checksum is the number of multiply-adds done.
 */
typedef void code_loop_launcher(struct gpu *gpu, struct grid grid, uint32_t kib, uint32_t one);
