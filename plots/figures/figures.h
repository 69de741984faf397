/* `memstrata plot`: figures as files, each with its script and its data. */
#pragma once

#include "plots/figures/frame.h"
#include "reports/base/failure.h"
#include "reports/result/result.h"

/* Draws the probes that fit any of the `patterns`, or all if there is none. The picture of the
 * hierarchy counts as a probe named "hierarchy". `written` gets the names of the pictures. */
bool figures_write(const struct result *results, size_t count, const struct text_list *patterns,
                   struct look look, const char *folder, struct pool *pool,
                   struct text_list *written, struct failure *failure);
