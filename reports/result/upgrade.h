/* Files of memstrata 0.1.0 lack some keys. This is the one place that knows their ids. */
#pragma once

#include "reports/result/result.h"

/* Gives its traits to each finding that has none and its section to each probe, and gives
 * `run.complete` today's meaning. */
void result_upgrade(struct result *result);

/* Advice as a page should print it. Three sentences of 0.1.0 gave a percentage and did not say what
 * it was of: they are completed, and any other is returned as it is. */
const char *upgrade_advice(const char *advice);
