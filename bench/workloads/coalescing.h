/* Reads from DRAM in a pattern. A probe that uses these has a struct access as its state. */
#pragma once

#include "bench/probes/probes.h"
#include "kernels/access.h"

/* Give the pattern's width, loads, run, pitch, offset and shuffle. It is laid over a buffer that
 * only DRAM holds. */
bool coalescing_prepare(struct trial *trial, struct access pattern);
bool coalescing_sample(struct trial *trial, struct sample *sample);
bool coalescing_verify(struct trial *trial);

/* The fields of a probe that follow from these. */
#define COALESCING_HOOKS                                                  \
    .metrics = {&metric_bandwidth}, .state_bytes = sizeof(struct access), \
    .sample = coalescing_sample, .verify = coalescing_verify
