/* The back ends of the memstrata executable. The test double has a list of its own. */
#include "harness/backend/backend.h"

extern const struct backend cuda_backend, opencl_backend;

const struct backend *const backends[] = {
#ifdef MEMSTRATA_WITH_CUDA
    &cuda_backend,
#endif
    &opencl_backend,
    NULL,
};
