/* Copies of results that outlive their originals. */
#pragma once

#include "reports/result/result.h"

/* The copy lives in `pool`. It shares only objects of facts with `result`, by reference count. */
struct result result_copy(struct pool *pool, const struct result *result);
