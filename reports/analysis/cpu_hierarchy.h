/* A CPU's caches, from the latency of loads against their working set. Its curve is too rough for
 * hierarchy_find: TLB misses add small steps, pages collide in L2 long before it is full, and other
 * work shares the caches. But its levels lie much further apart than a GPU's. */
#pragma once

#include "reports/analysis/hierarchy.h"

/* A capacity is trusted only within this factor of the size that the system reports. */
#define CPU_HIERARCHY_ACCURACY 1.5

/* As hierarchy_find. Every capacity is read from the middle of its step. */
struct hierarchy cpu_hierarchy_find(struct curve curve, bool passes_all_caches, struct pool *pool);
