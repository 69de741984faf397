/* Which memstrata measured some runs, so that a paper can cite it. */
#pragma once

#include "reports/result/result.h"

/* Such as "Measured by memstrata 0.3.0 (commit 1a2b3c4d5e6f).", as one line of plain text. */
const char *provenance_sentence(const struct result *results, size_t count, struct pool *pool);

/* The `tool` of a result that stands for runs of one version: it lists each of their commits. */
json_t *provenance_of_all(const struct result *results, size_t count, struct pool *pool);
