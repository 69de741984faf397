/* What every probe's file includes. */
#pragma once

#include "bench/probes/tolerances.h"
#include "harness/measure/trial.h"
#include "harness/probe/analysis.h"
#include "reports/result/known_bounds.h"
#include "reports/result/known_levels.h"

#define PROBE(name) extern const struct probe name##_probe;
#include "bench/probes/registry.def"
#undef PROBE

#define SECTION_REGISTERS "Registers"
#define SECTION_SHARED "Shared memory"
#define SECTION_LOCAL "Local memory"
#define SECTION_GLOBAL "Global memory: L1, L2 and DRAM"
#define SECTION_CONSTANT "Constant memory"
#define SECTION_TEXTURE "Texture memory"
#define SECTION_INSTRUCTIONS "Instructions"
#define SECTION_SYNC "Atomics and barriers"
#define SECTION_TRANSFERS "Host and copies"
#define SECTION_PATTERNS "Patterns"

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

/* What L1 and shared memory are built to move in a cycle: a word for each lane, but half of that in
 * Turing. 0 for an architecture whose design is not published yet. */
static inline double l1_bytes_per_cycle(const struct trial *trial)
{
    unsigned architecture = trial->device->architecture;
    return architecture >= 130 ? 0 : architecture == 75 ? WARP_LANES * 2 : WARP_LANES * 4;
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
