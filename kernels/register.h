/* Arithmetic that touches nothing but registers. Every instruction adds 1 to its value, and the
 * checksum is the sum of the values, which start at 0. */
#pragma once

#include "kernels/api.h"

enum register_type { REGISTER_FLOAT, REGISTER_INTEGER, REGISTER_DOUBLE };

enum { REGISTER_ROUND_OPERATIONS = 512, REGISTER_MAX_CHAINS = 8 };

/* `operands` is device memory that holds 256 floats of value 1, which the compiler cannot know. */
typedef void register_chains_launcher(struct gpu *gpu, struct grid grid, enum register_type type,
                                      uint32_t chains, struct buffer operands);

enum { BANKS_THREADS = 256, BANKS_ROUND_OPERATIONS = 32 };

/* Of each multiply-add's three source registers, two or all three are even. Balanced alternates
 * between two even and two odd. */
enum register_sources { BANKS_BALANCED, BANKS_TWO_EVEN, BANKS_THREE_EVEN };
typedef void register_banks_launcher(struct gpu *gpu, struct grid grid,
                                     enum register_sources sources, struct buffer operands);

/* The counts of live values that have a kernel. Each is compiled for the largest block, which caps
 * its registers. */
#define SPILL_LIVE_VALUES 16, 32, 48, 56, 64, 72, 80, 96, 128, 192

typedef void spill_resources_launcher(struct gpu *gpu, uint32_t live_values,
                                      struct kernel_resources *resources);
/* A round adds 1 to each live value. */
typedef void spill_launcher(struct gpu *gpu, struct grid grid, uint32_t live_values,
                            struct buffer operands);
