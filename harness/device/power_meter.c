#include "harness/device/power_meter.h"

#include "harness/device/clock.h"

#include <math.h>
#include <unistd.h>

enum { PAUSE_US = 300 };

static void *watch_counter(void *argument)
{
    struct power_meter *meter = argument;
    struct energy_tick before = {.joules = NAN};
    for (bool stopping = false; !stopping; usleep(PAUSE_US)) {
        double joules = nvml_read(meter->nvml, NVML_ENERGY_MILLIJOULES) / 1e3;
        struct energy_tick now = {clock_seconds(), joules};
        pthread_mutex_lock(&meter->lock);
        /* The tick came between the two readings. */
        if (now.joules > before.joules)
            meter->latest = (struct energy_tick){(before.seconds + now.seconds) / 2, now.joules};
        stopping = meter->stopping;
        pthread_mutex_unlock(&meter->lock);
        before = now;
    }
    return NULL;
}

bool power_meter_start(struct power_meter *meter, struct nvml *nvml, struct failure *failure)
{
    if (isnan(nvml_read(nvml, NVML_ENERGY_MILLIJOULES)))
        return FAIL(failure, "it needs NVML's energy counter: %s",
                    nvml_reason(nvml, NVML_ENERGY_MILLIJOULES));
    *meter = (struct power_meter){nvml, .lock = PTHREAD_MUTEX_INITIALIZER};
    return pthread_create(&meter->thread, NULL, watch_counter, meter) == 0 ||
           FAIL(failure, "no thread could be started to watch the energy counter");
}

void power_meter_stop(struct power_meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    meter->stopping = true;
    pthread_mutex_unlock(&meter->lock);
    pthread_join(meter->thread, NULL);
}

struct energy_tick power_meter_latest(struct power_meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    struct energy_tick tick = meter->latest;
    pthread_mutex_unlock(&meter->lock);
    return tick;
}
