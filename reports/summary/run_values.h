/* A small copy of a run, which lets many be merged in little memory. */
#pragma once

#include "reports/result/result.h"

/* The findings, the tool and the device, and of each probe only its series and marks. Points lose
 * their facts and raw samples. Nothing in the copy points into `run`. */
struct result run_values_copy(const struct result *run, struct pool *pool);
