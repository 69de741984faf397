/* A warp's requests to shared memory, in any pattern of its lanes. One operation is one request. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/shared.h"

/* `elements` has each lane's index, in elements of `width` bytes. */
bool bank_pattern_prepare(struct trial *trial, struct shared_pattern *pattern, uint32_t width,
                          const uint64_t *elements);
/* Lane i takes element i * stride. */
bool bank_pattern_prepare_strided(struct trial *trial, struct shared_pattern *pattern,
                                  uint32_t width, uint64_t stride);

/* Loads or stores at saturation, by one full block on each of `blocks` SMs. */
bool bank_pattern_sample_loads(struct trial *trial, const struct shared_pattern *pattern,
                               uint32_t blocks, struct sample *sample);
bool bank_pattern_sample_stores(struct trial *trial, const struct shared_pattern *pattern,
                                uint32_t blocks, struct sample *sample);
/* Dependent loads, by one warp. */
bool bank_pattern_sample_latency(struct trial *trial, const struct shared_pattern *pattern,
                                 struct sample *sample);
