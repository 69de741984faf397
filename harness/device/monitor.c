#include "harness/device/monitor.h"

#include "harness/measure/clock.h"
#include "reports/result/write.h"

#include <math.h>

/* Longer than the time slice of a process, which is about 2 ms. */
static const double watch_seconds = 5e-3;
static const double seconds_between_looks = 0.25;
/* One gap can be the driver's own work. */
enum { GAPS_OF_A_SHARED_GPU = 3, MAX_RAMP_WATCHES = 60 };

static const struct {
    unsigned bit;
    const char *name;
} throttle_reasons[] = {{0x04, "power_cap"},
                        {0x08, "hardware_slowdown"},
                        {0x20, "software_thermal"},
                        {0x40, "hardware_thermal"},
                        {0x80, "power_brake"}};

static bool watch_clock(struct monitor *monitor, double *clock_hz, struct failure *failure)
{
    struct watch watch;
    if (!gpu_watch(monitor->gpu, watch_seconds, &watch, failure))
        return false;
    monitor->gaps += (unsigned)watch.gaps;
    *clock_hz = 1e9 * (double)watch.cycles / (double)watch.ns;
    return true;
}

static void note_highest(struct monitor *monitor, enum nvml_number number)
{
    monitor->seen[number] = fmax(monitor->seen[number], nvml_read(monitor->nvml, number));
}

bool monitor_start(struct monitor *monitor, struct gpu *gpu, struct device *device,
                   struct pool *pool, struct failure *failure)
{
    *monitor = (struct monitor){
        .gpu = gpu, .nvml = nvml_open(device->pci_address, pool), .device = device, .pool = pool};
    for (enum nvml_number number = 0; number < NVML_NUMBERS; number++)
        monitor->seen[number] = nvml_read(monitor->nvml, number);
    device->link_generation_max = (unsigned)fmax(0, monitor->seen[NVML_LINK_GENERATION_MAX]);
    device->link_width_max = (unsigned)fmax(0, monitor->seen[NVML_LINK_WIDTH_MAX]);

    for (int i = 0; i < MAX_RAMP_WATCHES; i++) {
        double before = device->sm_clock_hz;
        if (!watch_clock(monitor, &device->sm_clock_hz, failure))
            return false;
        if (fabs(device->sm_clock_hz - before) < 0.002 * before)
            break;
    }
    *POOL_APPEND(pool, monitor->clocks_hz, monitor->clock_count) = device->sm_clock_hz;
    monitor->last_look = clock_seconds();
    return true;
}

void monitor_stop(struct monitor *monitor)
{
    nvml_close(monitor->nvml);
}

static bool is_throttling(struct monitor *monitor)
{
    unsigned mask = (unsigned)fmax(0, nvml_read(monitor->nvml, NVML_THROTTLE_REASONS));
    bool throttling = false;
    for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
        throttling |= (mask & throttle_reasons[i].bit) != 0;
    monitor->throttle_mask |= mask;
    return throttling;
}

bool monitor_look(struct monitor *monitor, bool last)
{
    bool throttling = is_throttling(monitor);
    if (!last && clock_seconds() - monitor->last_look < seconds_between_looks)
        return throttling;
    /* An idle link drops to a lower generation, so the highest is the one under load. */
    note_highest(monitor, NVML_LINK_GENERATION);
    note_highest(monitor, NVML_LINK_WIDTH);
    note_highest(monitor, NVML_PROCESSES);
    for (unsigned i = 0; last && i < 2; i++)
        monitor->new_ecc_errors[i] = nvml_read(monitor->nvml, NVML_ECC_CORRECTED + i) -
                                     monitor->seen[NVML_ECC_CORRECTED + i];

    /* A failure here shows again in the next probe, which reports it. */
    struct failure ignored = {0};
    double clock_hz;
    if (watch_clock(monitor, &clock_hz, &ignored))
        *POOL_APPEND(monitor->pool, monitor->clocks_hz, monitor->clock_count) = clock_hz;
    monitor->last_look = clock_seconds();
    return throttling;
}

static json_t *throttle_names(unsigned mask)
{
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(throttle_reasons); i++)
        if (mask & throttle_reasons[i].bit)
            json_array_append_new(names, json_string(throttle_reasons[i].name));
    return names;
}

static void record_nvml_facts(const struct monitor *monitor, json_t *facts)
{
    const double *seen = monitor->seen;
    const char *driver = nvml_driver_version(monitor->nvml);
    const struct {
        const char *name;
        enum nvml_number source;
        json_t *value;
    } rows[] = {
        {"link_generation", NVML_LINK_GENERATION, number_to_json(seen[NVML_LINK_GENERATION])},
        {"link_width", NVML_LINK_WIDTH, number_to_json(seen[NVML_LINK_WIDTH])},
        {"throttle_reasons", NVML_THROTTLE_REASONS, throttle_names(monitor->throttle_mask)},
        {"ecc_corrected_new", NVML_ECC_CORRECTED, number_to_json(monitor->new_ecc_errors[0])},
        {"ecc_uncorrected_new", NVML_ECC_UNCORRECTED, number_to_json(monitor->new_ecc_errors[1])},
    };
    json_t *unavailable = json_object();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (isnan(seen[rows[i].source]))
            json_object_set_new(
                unavailable, rows[i].name,
                json_sprintf("NVML: %s", nvml_reason(monitor->nvml, rows[i].source)));
        else
            json_object_set(facts, rows[i].name, rows[i].value);
        json_decref(rows[i].value);
    }
    json_object_set_new(driver ? facts : unavailable, "driver",
                        json_string(driver ? driver : "NVML gave no version"));
    json_object_set_new(facts, "unavailable", unavailable);
}

void monitor_record(const struct monitor *monitor, struct result *result)
{
    result->device = pool_keep(monitor->pool, device_facts(monitor->device));
    double clock_hz = statistics_median(monitor->clocks_hz, monitor->clock_count);
    json_object_set_new(result->device, "sm_clock_hz", number_to_json(1e5 * round(clock_hz / 1e5)));
    json_object_set_new(result->device, "time_slices_lost", json_integer(monitor->gaps));
    record_nvml_facts(monitor, result->device);

    /* Under MIG, NVML counts the processes of other slices too, which take nothing from ours. */
    struct run *run = &result->run;
    run->shared_gpu = monitor->gaps >= GAPS_OF_A_SHARED_GPU ||
                      (!monitor->device->mig && monitor->seen[NVML_PROCESSES] > 1);
    run->warning_count = 0;
    if (run->shared_gpu)
        *POOL_APPEND(monitor->pool, run->warnings, run->warning_count) =
            "another process used the GPU, so figures may be too slow: run again when it is idle";
    if (json_array_size(json_object_get(result->device, "throttle_reasons")))
        *POOL_APPEND(monitor->pool, run->warnings, run->warning_count) =
            "the GPU throttled its clocks: check its cooling and its power limit";
}
