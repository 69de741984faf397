/* The result files that `plot` and `report` draw. */
#pragma once

#include "bench/cli/command.h"
#include "reports/result/result.h"

/* One result for each operand, or NULL. They do not say where they were measured, unless the
 * option --identify is given. Warns of each run that shared its GPU. */
struct result *drawn_inputs_load(const struct arguments *arguments, struct pool *pool,
                                 struct failure *failure);
