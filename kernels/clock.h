/* Kernels that watch the clocks. Each spin ends after the time that it is given. */
#pragma once

#include "kernels/api.h"

struct watch {
    uint64_t cycles, ns; /* while the kernel really ran */
    uint64_t gaps;       /* times that it was taken off the SM */
    uint64_t gap_ns;
};

CUDA_API void launch_watch(struct watch *watch, uint64_t ns);
CUDA_API void launch_delay(uint64_t ns);

/* One block on each of `count` SMs writes its SM's id. */
CUDA_API void launch_survey(uint16_t *sm_ids, uint32_t count);

/* The architecture that the running code was written for: 90 for sm_90, 0 if none fits. */
CUDA_API unsigned kernels_architecture(void);
