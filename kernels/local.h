/* A per-thread array that is indexed at run time, and so lives in local memory. */
#pragma once

#include "kernels/data.h"

/* The driver reserves this much for every thread that could be resident, so it stays small. */
enum { LOCAL_MAX_BYTES = 1024, LOCAL_ROUND_HOPS = 32, LOCAL_ROUND_LOADS = 8 };

/* What each word of a chased array holds of the next one. Addresses need known machine code. */
enum local_link { LOCAL_INDEX, LOCAL_ADDRESS };

/* Every thread hops through its first `words` words in order. The checksum is where it ends. */
typedef void local_chase_launcher(struct gpu *gpu, struct grid grid, enum local_link link,
                                  uint32_t words);
/* Every thread reads them round and round; `words` is a multiple of LOCAL_ROUND_LOADS. The
 * checksum is the sum of all that was loaded. */
typedef void local_loads_launcher(struct gpu *gpu, struct grid grid, uint32_t words,
                                  struct data data);

typedef void local_chase_resources_launcher(struct gpu *gpu, enum local_link link,
                                            struct kernel_resources *resources);
typedef void local_loads_resources_launcher(struct gpu *gpu, struct kernel_resources *resources);
