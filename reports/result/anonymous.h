/* Results for publishing, which do not say where they were measured. */
#pragma once

#include "reports/result/result.h"

/* Removes the host's name, the GPU's UUID and its PCI address from the facts. In the label, the
 * path, warnings, reasons and other facts they become "[host]", "[UUID]" and "[PCI address]".
 * The files that a baseline's warnings name become "[file]".
 * Afterwards, `result->path` is fit only for naming the run, not for opening the file. */
void result_anonymize(struct result *result, struct pool *pool);
