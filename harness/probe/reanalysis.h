/* Deriving a stored result's findings again from its curves, with no GPU. */
#pragma once

#include "harness/probe/probe.h"

/* `probes` ends with NULL. The curves and findings of any other probe, and of a newer version of
 * one, stay as they are. */
void reanalyze(const struct probe *const *probes, struct result *result, struct pool *pool);
