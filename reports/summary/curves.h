/* A probe's curves as tables for a terminal: x runs down, and the series run across. */
#pragma once

#include "reports/result/result.h"
#include "reports/summary/screen.h"

bool curves_exist(const struct probe_result *probe);

/* Series that do not fit across go into further tables, and a long narrow table is folded into
 * blocks side by side. Unless `all`, it stops at about 150 lines and says what it left out. */
void curves_print(const struct screen *screen, const struct probe_result *probe, bool all);
