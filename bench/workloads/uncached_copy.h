/* A copy on the CPU that bypasses its caches. */
#pragma once

#include <stddef.h>

/* memcpy for data that the GPU reads next: it reads host DRAM faster than it can pull lines out of
 * a core's cache. Both addresses are aligned to 16 bytes. */
void uncached_copy(char *to, const char *from, size_t bytes);
