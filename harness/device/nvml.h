/* Facts from NVML, which is opened at run time. Each may be absent, and then has a reason. */
#pragma once

#include "reports/base/pool.h"

#include <stdbool.h>

struct nvml;

enum nvml_number {
    NVML_LINK_GENERATION,
    NVML_LINK_WIDTH,
    NVML_LINK_GENERATION_MAX,
    NVML_LINK_WIDTH_MAX,
    NVML_THROTTLE_REASONS,
    NVML_ECC_CORRECTED,
    NVML_ECC_UNCORRECTED,
    NVML_PROCESSES,
    NVML_NUMBERS,
};

/* Never NULL. By PCI address, which also finds the parent of a MIG slice: CUDA's index is not
 * NVML's. */
struct nvml *nvml_open(const char *pci_address, struct pool *pool);
void nvml_close(struct nvml *nvml);

/* NaN when absent. */
double nvml_read(struct nvml *nvml, enum nvml_number number);
/* Why the last read of `number` gave NaN. */
const char *nvml_reason(const struct nvml *nvml, enum nvml_number number);

/* NULL when absent. */
const char *nvml_driver_version(const struct nvml *nvml);
