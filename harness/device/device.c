#include "harness/device/device.h"

#include "reports/result/write.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

size_t device_dram_footprint(const struct device *device)
{
    size_t floor_bytes = (size_t)64 << 20;
    return 8 * device->l2_bytes > floor_bytes ? 8 * device->l2_bytes : floor_bytes;
}

static struct limit queried_limit(double value)
{
    return (struct limit){value > 0 ? value : NAN, false};
}

struct limit device_dram_limit(const struct device *device)
{
    /* The driver does not promise that the bus it reports under MIG is the slice's. */
    double transfers_per_second = 2 * device->memory_clock_hz;
    return queried_limit(device->mig ? 0 : transfers_per_second * device->bus_bits / 8);
}

struct limit device_link_limit(const struct device *device)
{
    /* Payload bits per second and lane by PCIe generation, after line coding. */
    static const double lane_bits[] = {
        0, 2e9, 4e9, 8e9 * 128 / 130, 16e9 * 128 / 130, 32e9 * 128 / 130, 64e9 * 242 / 256};
    if (device->coherent_host || device->link_generation_max >= COUNT_OF(lane_bits))
        return queried_limit(0);
    return queried_limit(lane_bits[device->link_generation_max] * device->link_width_max / 8);
}

static json_t *cuda_version(int version)
{
    return json_sprintf("%d.%d", version / 1000, version % 1000 / 10);
}

json_t *device_facts(const struct device *device)
{
    json_t *facts =
        json_pack("{ss ss ss so so so sb sb}", "name", device->name, "uuid", device->uuid,
                  "pci_address", device->pci_address, "compute_capability",
                  json_sprintf("%u.%u", device->architecture / 10, device->architecture % 10),
                  "cuda_driver", cuda_version(device->cuda_driver), "cuda_runtime",
                  cuda_version(device->cuda_runtime), "ecc", device->ecc, "mig", device->mig);
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"sm_count", device->sm_count},
        {"sm_clock_peak_hz", device->sm_clock_peak_hz},
        {"memory_clock_hz", device->memory_clock_hz},
        {"bus_bits", device->bus_bits},
        {"memory_bytes", (double)device->memory_bytes},
        {"l2_bytes", (double)device->l2_bytes},
        {"link_generation_max", device->link_generation_max},
        {"link_width_max", device->link_width_max},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value > 0)
            json_object_set_new(facts, numbers[i].name, number_to_json(numbers[i].value));
    return facts;
}

/* NaN where Linux does not know, as in most virtual machines. */
static double gpu_numa_node(const struct device *device)
{
    char text[96];
    snprintf(text, sizeof text, "/sys/bus/pci/devices/%s/numa_node", device->pci_address);
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    FILE *file = fopen(text, "r");
    if (!file)
        return NAN;
    double node = fgets(text, sizeof text, file) ? strtod(text, NULL) : -1;
    fclose(file);
    return node >= 0 ? node : NAN;
}

json_t *host_facts(const struct device *device)
{
    struct utsname system = {0};
    uname(&system);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    sched_getaffinity(0, sizeof cpus, &cpus);
    unsigned node;
    return json_pack("{so* si so so}", "name", json_string(system.nodename), "cpus",
                     CPU_COUNT(&cpus), "numa_node",
                     getcpu(NULL, &node) == 0 ? json_integer(node) : json_null(), "gpu_numa_node",
                     number_to_json(gpu_numa_node(device)));
}
