/* Where a run's result goes, and when. */
#pragma once

#include "reports/base/failure.h"
#include "reports/result/result.h"

struct destination {
    const char *path;   /* NULL until a new file in `folder` has been claimed */
    const char *folder; /* NULL for the working folder */
    const char *device; /* for a new file's name, where a run has several: "GPU1" or "opencl:1" */
    struct pool *pool;
    bool saved;
    const char *kept_path; /* a copy of the file that was at `path`, while one is kept */
    bool kept_has_fault;
};

enum save_occasion {
    SAVE_PROGRESS,
    SAVE_AT_END,
    SAVE_AFTER_FAULT, /* at the end of a run that the GPU or its driver has spoilt */
};

/* Whether any point or finding has a value, sound or failed. */
bool result_has_values(const struct result *result);

/* Whether the run ended early, or a probe failed. */
bool result_has_fault(const struct result *result);

/* A file is replaced whenever there is more to keep; a stream is written only at the end.
 * An earlier file is first copied to another name, and the copy goes only when the run has ended
 * well. It cannot stay at `path`, where a gate would take it for today's. But where nothing was
 * measured and there was no fault, it does stay, and this fails. */
bool destination_save(struct destination *destination, const struct result *result,
                      enum save_occasion occasion, struct failure *failure);
