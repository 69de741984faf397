/* The findings of several runs, side by side. */
#pragma once

#include "reports/base/table.h"
#include "reports/result/result.h"

/* A row for each finding that any run has: the first run's value, then for each other run its
 * ratio to the first and, with `values`, its own value. */
struct table ratios_table(const struct result *results, const char *const *names, size_t count,
                          bool values, struct pool *pool);

/* Whether `count` runs leave room for `values` on a page. */
static inline bool ratios_have_room(size_t count)
{
    return count <= 3;
}

/* Maps each finding's id to its place in each run: ids in the order of the files, and for each a
 * list of `count` indices or nulls. */
json_t *ratios_index(const struct result *results, size_t count, struct pool *pool);
/* The finding that such a list gives for a run, or NULL. */
const struct finding *ratios_finding(const json_t *places, const struct result *results,
                                     size_t run);
