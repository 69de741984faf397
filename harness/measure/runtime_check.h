/* Whether a CPU's OpenCL runtime makes code that is fast enough to show the memory. */
#pragma once

#include "harness/measure/session.h"

/* Fails if a kernel reads L1 far more slowly than the C library does. */
bool runtime_check(struct session *session, struct failure *failure);
