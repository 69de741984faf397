/* Arithmetic that touches nothing but registers. Every instruction adds 1 to its value, and the
 * checksum is the sum of the values, which start at 0. */
#pragma once

#include "kernels/api.h"

enum register_type { REGISTER_FLOAT, REGISTER_INTEGER, REGISTER_DOUBLE };

enum { REGISTER_ROUND_OPERATIONS = 512, REGISTER_MAX_CHAINS = 8 };

/* `ones` is device memory that holds 256 floats of value 1, which the compiler cannot know. */
CUDA_API void launch_register_chains(struct grid grid, enum register_type type, uint32_t chains,
                                     const float *ones);
enum { BANKS_THREADS = 256, BANKS_ROUND_OPERATIONS = 32 };

/* Of each multiply-add's three source registers, two or all three are even. Balanced alternates
 * between two even and two odd. */
enum register_sources { BANKS_BALANCED, BANKS_TWO_EVEN, BANKS_THREE_EVEN };
CUDA_API void launch_register_banks(struct grid grid, enum register_sources sources, float *ones);

/* The counts of live values that have a kernel. Blocks of BLOCK_THREADS cap its registers. */
#define SPILL_LIVE_VALUES 16, 32, 48, 56, 64, 72, 80, 96, 128, 192

/* A round adds 1 to each live value. Returns no registers if there is no such kernel. */
CUDA_API struct kernel_resources spill_resources(uint32_t live_values);
CUDA_API void launch_spill(struct grid grid, uint32_t live_values, const float *ones);
