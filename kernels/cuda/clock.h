/* The CUDA back end's own kernels, which no probe launches. They run on the current device. */
#pragma once

#include "kernels/watch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each keeps one thread spinning for `ns`. */
void launch_watch(struct watch *watch, uint64_t ns);
void launch_delay(uint64_t ns);

/* One block on each of `count` SMs writes its SM's id. */
void launch_survey(uint16_t *sm_ids, uint32_t count);

/* The architecture that the running code was written for: 90 for sm_90, 0 if none fits. */
unsigned kernels_architecture(void);

#ifdef __cplusplus
}
#endif
