#pragma once

#include "harness/probe/probe.h"

/* Every probe, in the order of a run; NULL ends it. */
extern const struct probe *const probes[];
