/* Files of memstrata 0.1.0 lack some keys. This is the one place that knows their ids. */
#pragma once

#include "reports/result/result.h"

/* Gives its traits to each finding and its section to each probe, and gives
 * `run.complete` today's meaning. */
void result_upgrade(struct result *result);
