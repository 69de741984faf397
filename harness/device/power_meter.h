/* The board's power, from NVML's total energy counter. The counter moves in ticks, often 100 ms
 * apart, so only the time from one tick to a later one gives a true power. A thread watches for
 * them, since a reading is slow and the GPU must be kept busy meanwhile. */
#pragma once

#include "harness/device/nvml.h"
#include "reports/base/failure.h"

#include <pthread.h>

struct energy_tick {
    double seconds, joules;
};

struct power_meter {
    struct nvml *nvml;
    pthread_t thread;
    pthread_mutex_t lock; /* of the rest */
    bool stopping;
    struct energy_tick latest; /* zero before the first */
};

/* Fails with the reason if there is no counter. Until it is stopped, the meter must stay where it
 * is, and nothing else may use `nvml`. */
bool power_meter_start(struct power_meter *meter, struct nvml *nvml, struct failure *failure);
void power_meter_stop(struct power_meter *meter);

struct energy_tick power_meter_latest(struct power_meter *meter);
