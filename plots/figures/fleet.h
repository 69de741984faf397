/* One figure for each model of a judged fleet: how each finding is distributed over its GPUs. */
#pragma once

#include "reports/gate/fleet/fleet.h"

/* Writes an SVG for each model, with its script and data beside it. */
bool fleet_plot(const struct fleet *fleet, const char *folder, struct failure *failure);
