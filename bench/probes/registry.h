/* The list of all probes. */
#pragma once

#include "harness/probe/probe.h"

/* Every probe, in the order of a run; NULL ends them. */
const struct probe *const *registry_probes(struct pool *pool);
