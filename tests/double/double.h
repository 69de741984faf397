/* A stand-in for harness/backend/gpu.h and for NVML, which misbehaves on demand. It runs no kernel.
 * Each setting NAME is the environment variable DOUBLE_NAME:
 *   GPUS                how many there are (default: 1)
 *   FREE_BYTES          free device memory (default: 8 GiB)
 *   MAX_PINNED_BYTES    larger pinned allocations are refused
 *   MIG                 1 for a slice
 *   GAPS                times that each watching kernel loses the SM
 *   WAIT_US             how long each wait takes
 *   FAULT               error, sticky, hang, crash or terminate
 *   FAULT_CALL          the call that meets it, from 1; without this, double_meet_fault does
 *   FAULT_GPU           the only GPU that has it
 *   LOG                 a file that gains a line at exit: calls made, and resources not released
 *   NVML                no_start, no_device or refuses
 *   THROTTLE, PROCESSES NVML's throttle mask and count of processes
 *   ECC_STEP            corrected errors between two readings */
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static inline size_t double_number(const char *variable, size_t fallback)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 0) : fallback;
}

static inline bool double_is(const char *variable, const char *word)
{
    const char *text = getenv(variable);
    return text && strcmp(text, word) == 0;
}

/* Makes the next call meet the fault, unless FAULT_CALL chooses one. */
void double_meet_fault(void);
/* Allocations and open GPUs that have not been released. */
size_t double_resources(void);
