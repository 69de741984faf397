#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"
#include "kernels/stalls.h"

enum { TIMED_HOPS = STALL_HOPS - 1, MOST_CYCLES = 1 << 13 };

struct state {
    struct pointer_chase pointer_chase;
    struct buffer on_device, on_host;
};

PROBE_STATE(struct state)

/* A stall of all of DRAM holds up one load of every SM at once. So that one such stall does not
 * decide a percentile, each SM times enough loads for this many to lie beyond it. */
enum { LEAST_HOPS_BEYOND = 5 };

static uint32_t rounds_of(const struct trial *trial)
{
    double hops = LEAST_HOPS_BEYOND * 100.0 / (100 - trial_u32(trial, "percentile"));
    return (uint32_t)fmin(ceil(hops / TIMED_HOPS), STALL_MOST_ROUNDS);
}

static size_t time_count(const struct trial *trial)
{
    return (size_t)trial->device->sm_count * rounds_of(trial) * TIMED_HOPS;
}

static size_t times_bytes(const struct trial *trial)
{
    return time_count(trial) * sizeof(uint16_t);
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    state->on_device = trial_memory(trial, MEMORY_DEVICE, times_bytes(trial));
    state->on_host = trial_memory(trial, MEMORY_PINNED, times_bytes(trial));
    return pointer_chase_prepare_cold(trial, &state->pointer_chase, CHASE_EVERY_SM);
}

static double percentile_of(const uint16_t *cycles, size_t count, double percentile)
{
    uint32_t counts[MOST_CYCLES + 1] = {0};
    for (size_t i = 0; i < count; i++)
        counts[smaller(cycles[i], MOST_CYCLES)]++;
    size_t value = 0;
    for (double below = counts[0]; below < percentile / 100 * (double)count;)
        below += counts[++value];
    return (double)value;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct grid grid = trial_grid(trial, trial->device->sm_count, 1);
    grid.iterations = rounds_of(trial);
    struct grid as_chase = grid;
    as_chase.iterations = grid_rounds(grid) * STALL_HOPS / CHASE_ROUND_HOPS - 1;
    LAUNCH(trial, timed_hops, grid, &state->pointer_chase.chase, state->on_device);
    if (!pointer_chase_collect(trial, &state->pointer_chase, as_chase, sample) ||
        !trial_copy(trial, state->on_host, state->on_device, times_bytes(trial)))
        return false;
    sample->operations = 1;
    sample->cycles = percentile_of(state->on_host.host, time_count(trial),
                                   (double)trial_value(trial, "percentile"));
    return true;
}

const struct probe global_tail_probe = {
    .name = "global.tail",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4152,
    .summary = "The distribution of DRAM's latency",
    .method =
        "One thread of every SM chases pointers through lines that only DRAM holds, and times "
        "each load by itself. A sample is a percentile of all those loads, and is longer for a "
        "high one.",
    .reading = "The step in the middle is the far side of L2, if it has one. The slowest loads "
               "met a refresh of their bank.",
    .parameters = {{"percentile", "%", "the share of loads that are at least as fast",
                    .title = "Percentile", .values = "1,10..90:10,95,97,99", .quick = "50,99",
                    .thorough = "1..99", .min = 1, .max = 99}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"dram.latency_p99", "DRAM latency, 99th percentile",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "percentile=99",
                  .role = FINDING_LATENCY}},
    .capabilities = CAPABILITY_CYCLE_COUNTER | CAPABILITY_CACHE_OPERATORS,
    .sampling = {.precision = 0.03, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
};
