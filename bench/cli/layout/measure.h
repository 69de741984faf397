/* `memstrata layout --measure`: runs a pattern probe once for each access, all in one worker. */
#pragma once

#include "bench/cli/command.h"
#include "reports/layout/answer.h"

/* Adds what was measured to `answer`, and returns an exit code. `device` is as for `run`, or NULL.
 */
int layout_measure(struct layout_answer *answer, const char *device, struct pool *pool,
                   struct failure *failure);
