/* Copies on the CPU of data that the GPU reads next. */
#pragma once

#include <stddef.h>

/* Cached stores spare the host's DRAM two trips, if its last cache keeps the data until the GPU
 * reads it. Uncached ones cost a core less, and are cached ones on a CPU other than x86. */
enum host_stores { STORES_UNCACHED, STORES_CACHED };

/* Both addresses are aligned to 16 bytes. */
void host_copy(char *to, const char *from, size_t bytes, enum host_stores stores);
