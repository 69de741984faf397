/* Giving fresh host memory its pages, so that no measurement pays for the page faults. */
#pragma once

#include <stddef.h>

/* Writes all of `memory`, on several threads: one alone takes 0.4 ms for each MiB. The pages keep
 * the size that the system gives any program, since huge ones would flatter pageable copies. */
void first_touch(void *memory, size_t bytes);
