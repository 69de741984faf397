/* Results in the formats that other programs read. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

#include <stdio.h>

struct export_request {
    const struct result *results;
    size_t count;
    bool findings; /* in place of the points or the summary */
};

typedef bool exporter(FILE *out, const struct export_request *request, struct pool *pool,
                      struct failure *failure);

exporter export_csv, export_markdown, export_latex, export_benchmark;
