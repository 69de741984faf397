#include "harness/device/device.h"

#include "reports/base/text.h"
#include "reports/result/write.h"

#include <math.h>
#include <stdio.h>

const char *const device_kind_names[] = {"gpu", "cpu", "accelerator"};

void device_set_uuid(struct device *device, const uint8_t *bytes)
{
    char *text = device->uuid + sprintf(device->uuid, device->mig ? "MIG-" : "GPU-");
    for (int i = 0; i < 16; i++) {
        bool dash = i == 4 || i == 6 || i == 8 || i == 10;
        text += sprintf(text, "%s%02x", dash ? "-" : "", bytes[i]);
    }
}

void device_set_pci_address(struct device *device, unsigned domain, unsigned bus, unsigned slot)
{
    snprintf(device->pci_address, sizeof device->pci_address, "%04X:%02X:%02X.0", domain, bus,
             slot);
}

size_t device_last_cache(const struct device *device)
{
    return device->last_cache_bytes ? device->last_cache_bytes : device->l2_bytes;
}

size_t device_dram_footprint(const struct device *device)
{
    size_t floor_bytes = (size_t)64 << 20;
    /* A CPU has less memory to spare, so it gets four times its last cache, as in STREAM. */
    size_t bytes = (device->kind == DEVICE_CPU ? 4 : 8) * device_last_cache(device);
    return bytes > floor_bytes ? bytes : floor_bytes;
}

static struct limit queried_limit(double value)
{
    return (struct limit){value > 0 ? value : NAN, false};
}

/* Why the memory clock and the bus width do not give DRAM's pin rate; NULL where they do. */
static const char *why_no_dram_limit(const struct device *device)
{
    if (device->platform[0])
        return "OpenCL reports neither the memory clock nor the bus width";
    if (device->integrated)
        return "an integrated GPU's memory clock and bus width do not give its pin rate";
    return device->mig ? "the bus that the driver reports need not be the MIG slice's" : NULL;
}

struct limit device_dram_limit(const struct device *device)
{
    double transfers_per_second = 2 * device->memory_clock_hz;
    return queried_limit(why_no_dram_limit(device) ? 0
                                                   : transfers_per_second * device->bus_bits / 8);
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

static json_t *unavailable_facts(const struct device *device)
{
    static const char *const link_facts[] = {"link_generation", "link_width", "link_generation_max",
                                             "link_width_max"};
    json_t *reasons =
        json_pack("{ss* ss* ss*}", "dram_limit", why_no_dram_limit(device), "ecc",
                  device->ecc_is_unknown ? "the OpenCL driver does not tell" : NULL, "mps_clients",
                  device->mig ? "NVML counts those of all MIG slices together" : NULL);
    const char *no_link = device->kind == DEVICE_CPU ? "a CPU has no link to the host"
                          : device->integrated       ? "an integrated GPU has no link to the host"
                                               : "host memory is not, or not only, behind PCIe";
    for (size_t i = 0; device->coherent_host && i < COUNT_OF(link_facts); i++)
        json_object_set_new(reasons, link_facts[i], json_string(no_link));
    return reasons;
}

json_t *device_facts(const struct device *device)
{
    json_t *facts = json_pack("{ss ss* ss* ss*}", "name", text_or(device->name, "unknown GPU"),
                              "backend", device->backend, "uuid", text_or(device->uuid, NULL),
                              "pci_address", text_or(device->pci_address, NULL));
    json_object_update_new(facts, json_pack("{ss ss* ss*}", "kind", device_kind_names[device->kind],
                                            "platform", text_or(device->platform, NULL), "driver",
                                            text_or(device->driver, NULL)));
    if (device->least_sample_seconds > 0)
        json_object_set_new(facts, "cycle_counter", json_false());
    if (device->architecture)
        json_object_update_new(
            facts,
            json_pack("{so so so}", "compute_capability",
                      json_sprintf("%u.%u", device->architecture / 10, device->architecture % 10),
                      "cuda_driver", cuda_version(device->cuda_driver), "cuda_runtime",
                      cuda_version(device->cuda_runtime)));
    /* Of a GPU that the back end could not describe, no more than its identity is known. */
    if (device->sm_count)
        json_object_update_new(facts, json_pack("{sb sb sb sb}", "ecc", device->ecc, "mig",
                                                device->mig, "integrated", device->integrated,
                                                "pcie", !device->coherent_host));
    if (device->ecc_is_unknown)
        json_object_del(facts, "ecc");
    bool surveyed = device->needs_cache_survey;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"sm_count", device->sm_count},
        {"warp_lanes", device->warp_lanes},
        {"block_threads", device->block_threads},
        {"registers_per_sm", device->registers_per_sm},
        {"shared_bytes_per_sm", (double)device->shared_bytes_per_sm},
        {"sm_clock_peak_hz", device->sm_clock_peak_hz},
        {"memory_clock_hz", device->memory_clock_hz},
        {"bus_bits", device->bus_bits},
        {"memory_bytes", (double)device->memory_bytes},
        {surveyed ? "surveyed_l1_bytes" : "l1_bytes", (double)device->l1_bytes},
        {surveyed ? "surveyed_l2_bytes" : "l2_bytes", (double)device->l2_bytes},
        {surveyed ? "surveyed_l3_bytes" : "l3_bytes", (double)device->l3_bytes},
        {surveyed ? "surveyed_last_cache_bytes" : "last_cache_bytes",
         (double)device->last_cache_bytes},
        {"link_generation_max", device->link_generation_max},
        {"link_width_max", device->link_width_max},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (numbers[i].value > 0)
            json_object_set_new(facts, numbers[i].name, number_to_json(numbers[i].value));
    json_object_set_new(facts, "unavailable", unavailable_facts(device));
    return facts;
}
