/* Probes are written in cycles and in CUDA's words. This fits one to another device. */
#pragma once

#include "harness/probe/plan.h"

/* `probe` itself, or a copy that suits the device with these facts. Without a cycle counter, its
 * metrics and findings in cycles are in seconds, and those that are per cycle are gone. Its levels
 * and texts are in the device's words. */
const struct probe *probe_fitted(const struct probe *probe, const json_t *device,
                                 struct pool *pool);

/* The jobs that this device runs, with their probes fitted. */
const struct plan *plan_fitted(const struct plan *plan, const json_t *device, struct pool *pool);

/* Notes in `result` which of the plan's probes its device runs only by name. */
void plan_record_only_by_name(const struct plan *plan, struct result *result, struct pool *pool);
