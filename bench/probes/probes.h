/* What every probe's file includes. */
#pragma once

#include "bench/probes/tolerances.h"
#include "harness/measure/trial.h"
#include "harness/probe/analysis.h"

#define PROBE(name) extern const struct probe name##_probe;
#include "bench/probes/registry.def"
#undef PROBE

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

/* Parameters that many probes have. The arguments are further fields. */
#define BYTES_PARAMETER(parameter_name, ...)                                   \
    {                                                                          \
        .name = (parameter_name), .unit = "B", .scale = SCALE_LOG, __VA_ARGS__ \
    }
#define SIZE_PARAMETER(...) BYTES_PARAMETER("size", __VA_ARGS__)
#define WIDTH_PARAMETER(...)                                                                 \
    BYTES_PARAMETER("width", .help = "bytes in one access", .max = 16, .power_of_two = true, \
                    __VA_ARGS__)
#define WARPS_PARAMETER(...)                                                              \
    {                                                                                     \
        .name = "warps", .unit = "count", .help = "warps on each SM", .scale = SCALE_LOG, \
        .min = 1, __VA_ARGS__                                                             \
    }

/* 32 lanes of 4 bytes: what the load/store unit of an SM is built to move in a cycle. */
static inline struct limit on_chip_limit(const struct trial *trial)
{
    return device_nominal_limit(trial->device, WARP_LANES * 4);
}

static inline uint64_t round_down(uint64_t value, uint64_t grain)
{
    return value / grain * grain;
}

static inline uint64_t power_of_two_from(uint64_t value)
{
    uint64_t power = 1;
    while (power < value)
        power *= 2;
    return power;
}
