/* The board's power while a probe keeps up a steady load. */
#pragma once

#include "harness/device/power_meter.h"
#include "harness/measure/trial.h"

/* One short launch and its wait. It sets the sample's bytes to all that it moved. */
typedef bool power_load(struct trial *trial, struct sample *sample);

/* It belongs in the probe's state. */
struct power_watch {
    struct power_meter meter;
    struct energy_tick start; /* of the next reading */
};

struct power_reading {
    double watts, bytes_per_second, seconds;
};

/* Watches the counter until the point ends. Skips the point if this GPU has none of its own. */
bool power_start(struct trial *trial, struct power_watch *watch);

/* Repeats `load` until the counter shows that load alone. Call it whenever the load changes. */
bool power_settle(struct trial *trial, struct power_watch *watch, power_load *load);
/* Repeats `load` from the tick at which the last call ended, to the first that is at least
 * `seconds` later. */
bool power_read(struct trial *trial, struct power_watch *watch, power_load *load, double seconds,
                struct power_reading *reading);
