/* The result files that a subcommand's operands name. */
#pragma once

#include "bench/cli/command.h"
#include "reports/result/result.h"

/* One for each operand, or NULL. */
struct result *inputs_load(const struct arguments *arguments, struct pool *pool,
                           struct failure *failure);
