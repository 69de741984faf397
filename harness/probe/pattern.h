/* The patterns that select probes on the command line. */
#pragma once

#include "harness/probe/probe.h"
#include "reports/base/failure.h"

/* Whether `pattern` selects `probe`, which is one of `probes` (NULL ends them). A pattern is a
 * probe's name, a family or a glob. One that fits no probe's name selects by findings' ids. */
bool pattern_selects(const char *pattern, const struct probe *probe,
                     const struct probe *const *probes);

/* Refuses a pattern that selects nothing, and lists the valid ones. */
bool pattern_check(const char *pattern, const struct probe *const *probes, struct pool *pool,
                   struct failure *failure);
