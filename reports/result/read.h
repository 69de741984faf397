/* From JSON to a result. Unknown keys are ignored, and a newer schema is refused. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

/* `document` must live as long as `result`, which borrows its text. */
bool result_from_json(struct pool *pool, json_t *document, struct result *result,
                      struct failure *failure);

/* The failure names the file and the cause. */
bool result_load(struct pool *pool, const char *path, struct result *result,
                 struct failure *failure);

/* A copy in `pool` that may outlive `result`. They share only facts, by reference count. */
struct result result_copy(struct pool *pool, const struct result *result);
