/* `memstrata trend -o`: FOLDER/index.html, with the changes and a figure for each finding. */
#pragma once

#include "reports/base/failure.h"
#include "reports/gate/trend/trend.h"

/* The page names no file, host or UUID, unless `identify` is set. */
bool trend_page_write(const struct trend *trend, const struct verdict *verdict, bool identify,
                      const char *folder, struct failure *failure);
