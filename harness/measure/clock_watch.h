/* What a kernel that only watches the clocks sees: the SM clock, and time that goes to others. */
#pragma once

#include "harness/backend/backend.h"

struct clock_log {
    double *clocks_hz;
    size_t clock_count;
    struct watch total;
};

/* Keeps the GPU busy until an idle card has ramped up, for a second at most, and sets the device's
 * `sm_clock_hz`. A card that is at its peak takes 10 ms. */
bool clock_ramp_up(struct clock_log *log, struct gpu *gpu, struct device *device, struct pool *pool,
                   struct failure *failure);

/* Adds one watch to the log. A failure shows again in the next probe, which reports it. */
void clock_watch(struct clock_log *log, struct gpu *gpu, double seconds, struct pool *pool);

/* The share of the watched time in which the kernel was off the GPU. */
double clock_lost_share(const struct clock_log *log);

/* Adds the clock's median and range, and the time lost, to a result's device facts. */
void clock_add_facts(const struct clock_log *log, json_t *facts);

/* Longer than the time slice of a process, which is about 2 ms. */
#define CLOCK_WATCH_SECONDS 5e-3
