/* Guards for output paths. With the output's name forgotten, `-o r?.json` names the first input. */
#pragma once

#include "reports/base/failure.h"

/* Refuses a `path` that holds a measurement, which only `run` may replace. A damaged result, or
 * one of a newer schema, counts as a measurement. A baseline does not. */
bool protect_measurement(const char *path, struct failure *failure);

/* Refuses a `path` that holds a baseline, which only `baseline` may replace. */
bool protect_baseline(const char *path, struct failure *failure);

/* Refuses both: for output that is not itself a result. */
bool protect_result(const char *path, struct failure *failure);
