#include "harness/measure/power.h"

#include "harness/device/clock.h"

/* The counter lags behind the load, and the card takes a moment to adjust its voltage and clock. */
static const double settling_seconds = 0.15;
static const double longest_tick_seconds = 2;

static void stop_meter(struct gpu *gpu, void *meter)
{
    (void)gpu;
    power_meter_stop(meter);
}

bool power_start(struct trial *trial, struct power_watch *watch)
{
    if (trial->device->mig)
        return trial_skip(trial, "the energy counter covers the whole card, not one MIG slice");
    struct failure failure = {0};
    if (!power_meter_start(&watch->meter, trial->session->nvml, &failure))
        return trial_skip(trial, "%s", failure.message);
    trial_defer(trial, stop_meter, &watch->meter);
    return true;
}

/* Repeats `load` until a tick has come at `earliest` or later, which starts the next reading. */
static bool load_until_tick(struct trial *trial, struct power_watch *watch, power_load *load,
                            double earliest, double *bytes_per_second)
{
    double start = clock_seconds();
    double bytes = 0;
    do {
        struct sample sample = {0};
        if (clock_seconds() > fmax(start, earliest) + longest_tick_seconds)
            return trial_skip(trial, "NVML's energy counter stands still");
        if (!load(trial, &sample))
            return false;
        bytes += sample.bytes;
        watch->start = power_meter_latest(&watch->meter);
    } while (watch->start.seconds < earliest);
    *bytes_per_second = bytes / (clock_seconds() - start);
    return true;
}

bool power_settle(struct trial *trial, struct power_watch *watch, power_load *load)
{
    double ignored;
    return load_until_tick(trial, watch, load, clock_seconds() + settling_seconds, &ignored);
}

bool power_read(struct trial *trial, struct power_watch *watch, power_load *load, double seconds,
                struct power_reading *reading)
{
    struct energy_tick first = watch->start;
    if (!load_until_tick(trial, watch, load, first.seconds + seconds, &reading->bytes_per_second))
        return false;
    reading->seconds = watch->start.seconds - first.seconds;
    reading->watts = (watch->start.joules - first.joules) / reading->seconds;
    return true;
}
