/* Reads from DRAM in a pattern that coalesces well or badly, timed by the GPU's timer. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/access.h"

struct coalescing {
    struct access access; /* over the first slice; see slice_count */
    uint32_t slices;
    size_t slice_bytes;
};

/* Fills in `coalescing` from the pattern's width, loads, run, pitch, offset and shuffle. It is laid
 * over a buffer that only DRAM holds. */
bool coalescing_prepare(struct trial *trial, struct coalescing *coalescing,
                        struct access_pattern pattern);
bool coalescing_sample(struct trial *trial, const struct coalescing *coalescing,
                       struct sample *sample);
bool coalescing_verify(struct trial *trial, const struct coalescing *coalescing);
