/* Reads from DRAM in a pattern that coalesces well or badly, timed by the GPU's timer. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/access.h"

/* Fills in `access` from the pattern's width, loads, run, pitch, offset and shuffle. It is laid
 * over a buffer that only DRAM holds. */
bool coalescing_prepare(struct trial *trial, struct access *access, struct access_pattern pattern);
bool coalescing_sample(struct trial *trial, const struct access *access, struct sample *sample);
bool coalescing_verify(struct trial *trial, const struct access *access);
