/* Reads from DRAM in a pattern. A probe that uses these has a struct access as its state. */
#pragma once

#include "bench/support/probes.h"
#include "kernels/access.h"

/* Give the pattern's width, loads, run, pitch, offset and shuffle. It is laid over a buffer that
 * only DRAM holds. */
bool accessing_prepare(struct trial *trial, struct access pattern);
bool accessing_sample(struct trial *trial, struct sample *sample);
bool accessing_verify(struct trial *trial);

/* The fields of a probe that follow from these. */
#define ACCESSING_HOOKS                                                   \
    .metrics = {&metric_bandwidth}, .state_bytes = sizeof(struct access), \
    .sample = accessing_sample, .verify = accessing_verify
