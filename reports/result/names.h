/* Text for runs, series and JSON values, as tables, figures and exports show them. */
#pragma once

#include "reports/base/text.h"
#include "reports/result/result.h"

/* A short name for each run, no two alike: its label or its GPU, and more where it needs more. */
const char **names_of_runs(const struct result *results, size_t count, struct pool *pool);

/* A copy of only what names_of_runs reads, for callers that free each result as they go. */
struct result names_keep_run(const struct result *result, struct pool *pool);

/* An identifier as a reader would write it: "l2_load" is "L2 load". Other text stays as it is. */
const char *name_in_words(const char *name, struct pool *pool);

/* One parameter of a series, such as "pinned", "width 4 B" or "8 warps". */
const char *name_of_param(const struct probe_result *probe, const char *param, const json_t *value,
                          struct pool *pool);

/* A JSON value as a program would read it, such as "4", "true" or "0,32,64"; "" if it is absent. */
const char *name_of_value(const json_t *value, struct pool *pool);

/* The same for people, such as "1.98 GHz", "on" or "none"; NULL if it is absent. `unit` may be
 * NULL. */
const char *name_of_fact(const json_t *fact, const char *unit, struct pool *pool);

/* The label of `x` on a category axis; NULL where it has none. */
const char *name_of_category(const struct axis *axis, double x);

/* All of a series' parameters for a program to read, such as "width=4/memory=pinned". */
const char *name_of_params(json_t *params, const char *separator, struct pool *pool);
