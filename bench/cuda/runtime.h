/* For the files of this folder, which wrap the CUDA runtime calls that only probes need. */
#pragma once

#include "harness/measure/trial.h"

#include <cuda_runtime_api.h>

/* A refusal skips the point. If the error is sticky, the harness finds that out. */
static inline bool granted(struct trial *trial, const char *what, cudaError_t error)
{
    return error == cudaSuccess ||
           trial_skip(trial, "CUDA refused %s: %s", what, cudaGetErrorString(error));
}
