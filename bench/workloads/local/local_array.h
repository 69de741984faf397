/* What the probes of a local array share. */
#pragma once

#include "bench/workloads/common/common.h"
#include "kernels/local.h"

#define LOCAL_SIZE_PARAMETER(cpu_sizes)                                                        \
    SIZE_PARAMETER(.help = "bytes in each thread's array", .title = "Array size per thread",   \
                   .values = "32,64..1K:2", .quick = "32,64", .thorough = "32..256,256..1K:8", \
                   .cpu = (cpu_sizes), .min = 32)

static inline void note_resources(struct trial *trial, struct kernel_resources resources)
{
    if (resources.registers)
        trial_note(trial, "registers", resources.registers);
    trial_note(trial, "local_bytes", resources.local_bytes);
}

/* The array's words, rounded down to whole rounds; 0 if the point is skipped. */
static inline uint32_t local_words(struct trial *trial)
{
    if (trial_value(trial, "size") > LOCAL_MAX_BYTES)
        return trial_skip(trial, "the array holds at most %d bytes", LOCAL_MAX_BYTES);
    return (uint32_t)round_down(trial_value(trial, "size") / 4, LOCAL_ROUND_LOADS);
}
