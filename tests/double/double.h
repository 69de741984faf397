/* A back end and an NVML that need no GPU, and misbehave on demand. Each setting NAME is the
 * environment variable DOUBLE_NAME:
 *   GPUS                how many there are (default: 1)
 *   FREE_BYTES          free device memory (default: 8 GiB)
 *   MAX_PINNED_BYTES    larger pinned allocations are refused
 *   MIG, INTEGRATED     1 for a slice, or for a GPU that shares the host's memory
 *   COHERENT            1 for a GPU whose host memory is not behind PCIe
 *   NO_PCI              1 for a device with no PCI address
 *   WARP_LANES          the lanes in a warp (default: 32)
 *   BLOCK_THREADS       the threads in the largest block (default: 1024)
 *   MPS                 1 if the process is an MPS client
 *   CLOCKS              MHZ:MS,... the SM clock over the watched time, repeating; its peak is 1000
 *   GAPS, GAP_US        how often each watching kernel loses the SM, and for how long each time
 *   WAIT_US             how long each wait takes
 *   FAULT               error, sticky, hang, crash or terminate
 *   FAULT_CALL          the call that meets it, from 1; without this, double_meet_fault does
 *   FAULT_GPU           the only GPU that has it
 *   LOG                 a file that gains a line at exit: calls made, and resources not released
 *   BINDING_LOG         a file that gains the memory policy and the CPUs when the GPU is opened
 *   NVML                no_start, no_device, refuses or retires_pages
 *   NVML_GPUS           how many GPUs NVML lists (default: GPUS)
 *   SICK                NVML's diagnosis: lost, reset, recovery, remap_pending, remap_failed,
 *                       retirement_pending or uncorrected
 *   SICK_GPU            the only GPU that it holds for
 *   SICK_AFTER          the first reading of the throttle mask that it holds for; one per probe
 *   THROTTLE            NVML's throttle mask
 *   THROTTLE_READS      how many readings show it
 *   PROCESSES           NVML's count of processes
 *   MPS_CLIENTS         NVML's count of MPS clients
 *   DISPLAY             1 if the GPU drives a display
 *   NEAR_CPUS           the CPUs nearest to the GPU, as 0,1,2
 *   NEAR_NODES          the NUMA nodes nearest to it
 *   WATTS, TICK_MS      the power that the energy counter shows, and the time between its ticks
 *   ECC_STEP            corrected errors between two readings
 *   REPLAY_STEP         PCIe replays between two readings
 *   CELSIUS             the GPU's temperature; MEMORY_CELSIUS is that of its memory
 * Like CUDA, it reads CUDA_LAUNCH_BLOCKING when it starts, which then slows all timed work. */
#pragma once

#include "kernels/api.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Bus numbers fall as the index rises, as CUDA_VISIBLE_DEVICES can arrange. */
enum { DOUBLE_PCI_DOMAIN = 0xFFFF, DOUBLE_FIRST_BUS = 15 };
#define DOUBLE_UUID_FORMAT "%s-0123abcd-%04x-0000-0000-000000000000"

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

/* A self-timed kernel whose checksum is its number of warps, and one that the double lacks. */
typedef void count_warps_launcher(struct gpu *gpu, struct grid grid);
typedef void unwritten_launcher(struct gpu *gpu, struct grid grid);

/* Makes the next call meet the fault, unless FAULT_CALL chooses one. */
void double_meet_fault(void);
/* Takes that long to queue work, which the timer counts once its head start is over. */
void double_queue_slowly(double seconds);
/* Allocations and open GPUs that have not been released. */
size_t double_resources(void);
