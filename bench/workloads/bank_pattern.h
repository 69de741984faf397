/* Patterns of 32 lanes in shared memory. A probe that uses these has a struct shared_pattern as
 * its state. One operation is one request of a warp. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/shared.h"

/* `elements` has each lane's index, in elements of `width` bytes. */
bool bank_pattern_prepare(struct trial *trial, uint32_t width, const uint64_t *elements);
/* Lane i takes element i * stride. */
bool bank_pattern_prepare_strided(struct trial *trial, uint32_t width, uint64_t stride);
/* The same as a hook, for a probe that has a "width" and a "stride". */
bool bank_pattern_prepare_by_stride(struct trial *trial);

/* Loads at saturation on one SM, and loads or stores on all. */
bool bank_pattern_sample_cost(struct trial *trial, struct sample *sample);
bool bank_pattern_sample_loads(struct trial *trial, uint32_t blocks, struct sample *sample);
bool bank_pattern_sample_stores(struct trial *trial, uint32_t blocks, struct sample *sample);
bool bank_pattern_sample_latency(struct trial *trial, struct sample *sample);
