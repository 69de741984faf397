/* Where a run's result goes, and when. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

struct destination {
    const char *path;   /* NULL until a new file in `folder` has been claimed */
    const char *folder; /* NULL for the working folder */
    struct pool *pool;
    bool saved;
    const char *kept_path; /* where the file that was at `path` has gone, if it was set aside */
};

enum save_occasion {
    SAVE_PROGRESS,
    SAVE_AT_END,
    SAVE_AFTER_FAULT, /* at the end of a run that the GPU or its driver has spoilt */
};

/* Whether any point or finding has a value, sound or failed. */
bool result_has_figures(const struct result *result);

/* A file is replaced whenever there is more to keep; a stream is written only at the end.
 * A result without figures never costs an earlier one. After a fault, the earlier file is set aside
 * under another name, since a gate would take it for today's. Otherwise it stays, and this fails.
 */
bool destination_save(struct destination *destination, const struct result *result,
                      enum save_occasion occasion, struct failure *failure);
