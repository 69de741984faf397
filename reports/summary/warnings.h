/* What a reader must know before trusting a run, worded from the facts that the run recorded. */
#pragma once

#include "reports/base/text.h"
#include "reports/result/result.h"

/* What may have slowed the GPU (another process, throttling, a display), then the warnings that
 * the file itself holds. */
struct text_list warnings_of_conditions(const struct result *result, struct pool *pool);

/* Those, and why the run ended early. */
struct text_list warnings_of_whole_run(const struct result *result, struct pool *pool);

/* All of those, and each probe and finding that failed. */
struct text_list warnings_of_run(const struct result *result, struct pool *pool);

/* Whether the power cap, which a healthy card reaches under load, was all that throttled it. */
bool warnings_only_power_capped(const struct result *result);
