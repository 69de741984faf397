/* The conditions of a run: the SM clock, throttling, the link, ECC errors and other processes. */
#pragma once

#include "harness/backend/gpu.h"
#include "harness/device/nvml.h"

struct monitor {
    struct gpu *gpu;
    struct nvml *nvml;
    const struct device *device;
    struct pool *pool;
    double last_look;
    double *clocks_hz;
    size_t clock_count;
    unsigned gaps;
    double seen[NVML_NUMBERS]; /* the highest so far; for ECC errors, the count at the start */
    double new_ecc_errors[2];
    unsigned throttle_mask;
};

/* Lets an idle card ramp up, and completes `device` with its clock and its link. */
bool monitor_start(struct monitor *monitor, struct gpu *gpu, struct device *device,
                   struct pool *pool, struct failure *failure);
void monitor_stop(struct monitor *monitor);

/* To be called between probes. Returns whether the card is throttling. */
bool monitor_look(struct monitor *monitor, bool last);

/* Writes what was seen so far into the result's device facts, `shared_gpu` and warnings. */
void monitor_record(const struct monitor *monitor, struct result *result);
