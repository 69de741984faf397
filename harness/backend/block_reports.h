/* From the reports of a self-timed kernel's blocks to one sample. */
#pragma once

#include "harness/probe/metrics.h"
#include "kernels/api.h"

/* Fills in the sample's seconds, cycles and SMs, and returns the sum of the checksums.
 * Reports that are still zeroed are passed over. */
uint32_t block_reports_sum(const struct block_report *reports, size_t count, struct sample *sample);
