/* Results for publishing, which do not say where they were measured. */
#pragma once

#include "reports/result/result.h"

/* For standard error, when result_anonymize has left out a label. */
#define LABEL_LEFT_OUT_NOTE \
    "a label that may name its host or GPU is left out; --name gives another"

/* Removes the host's name, the GPU's UUID and its PCI address, and the names of files, which may
 * hold anything: `result->path` becomes NULL. No text is edited. A label or a message that names
 * the host or a GPU is left out whole. Returns whether the label was. */
bool result_anonymize(struct result *result, struct pool *pool);
