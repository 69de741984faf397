/* Timing work that does not time itself. */
#pragma once

#include "bench/workloads/common/common.h"

/* One operation is one call of `queue`, which moves `bytes`. On the host's clock, each call is
 * waited for, as a program that needs the data would. On the GPU's, the calls run back to back. */
bool time_on_host(struct trial *trial, void (*queue)(struct trial *trial), size_t bytes,
                  struct sample *sample);
bool time_on_gpu(struct trial *trial, void (*queue)(struct trial *trial), size_t bytes,
                 struct sample *sample);
