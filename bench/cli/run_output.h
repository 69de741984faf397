/* Where a run's result goes, and when. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

struct destination {
    const char *path;   /* NULL until a new file in `folder` has been claimed */
    const char *folder; /* NULL for the working folder */
    struct pool *pool;
    bool saved;
};

/* A file is replaced whenever there is more to keep; a stream is written only at the `end`. A run
 * that has measured nothing replaces no file. */
bool destination_save(struct destination *destination, const struct result *result, bool end,
                      struct failure *failure);
