#include "bench/probes/registry.h"

#include "bench/probes/probes.h"

#include <stdlib.h>
#include <string.h>

static int in_run_order(const void *left, const void *right)
{
    const struct probe *a = *(const struct probe *const *)left;
    const struct probe *b = *(const struct probe *const *)right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return strcmp(a->name, b->name);
}

const struct probe *const *registry_probes(struct pool *pool)
{
    static const struct probe *const unsorted[] = {
#define PROBE(name) &(name),
#include "bench/probes/list.def"
#undef PROBE
    };
    size_t count = sizeof unsorted / sizeof(void *);
    const struct probe **probes = pool_alloc(pool, count + 1, sizeof(void *));
    memcpy(probes, unsorted, sizeof unsorted);
    qsort(probes, count, sizeof(void *), in_run_order);
    return probes;
}
