#include "tests/standin/model.h"

#include "kernels/chase.h"
#include "kernels/shared.h"
#include "reports/base/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LAUNCH_NS = 3000, LINE_BYTES = 128 };

/* Positions among the kernels' arguments. */
enum { ROUNDS = 2, PATTERN = 3, CHAIN = 5, CHUNKS = 5, RING_STEP = 8 };

/* The columns of STANDIN_LEVELS, which has a row for each cache and then one for DRAM. */
enum column { BYTES, COPIES, LATENCY_NS, BYTES_PER_NS, IS_EMPTIED, TAKES_WRITES, COLUMNS };

double setting(const char *name, size_t index)
{
    char variable[64];
    snprintf(variable, sizeof variable, "STANDIN_%s", name);
    char *text = getenv(variable);
    double value = 0;
    for (size_t i = 0; text && i <= index; i++)
        value = strtod(text, &text);
    return value;
}

static double level(size_t row, enum column column)
{
    return setting("LEVELS", row * COLUMNS + column);
}

static uint32_t word(const struct launch *launch, size_t argument)
{
    uint32_t value;
    memcpy(&value, launch->arguments[argument], sizeof value);
    return value;
}

/* The first level from `row` on that holds the set. Caches drop their oldest line, so a cycle
 * through a larger set never hits. Of a set that is `divided`, each copy of a cache sees its share.
 */
static size_t level_holding(size_t row, double bytes, bool divided)
{
    while (level(row, BYTES) > 0 && bytes > level(row, BYTES) * (divided ? level(row, COPIES) : 1))
        row++;
    return row;
}

static double chase_ns(const struct launch *launch)
{
    struct chain chain;
    struct chase_warming warming;
    memcpy(&chain, launch->arguments[CHAIN], sizeof chain);
    memcpy(&warming, launch->arguments[CHASE_WARMING], sizeof warming);
    size_t warm = level_holding(0, (double)chain.nodes * LINE_BYTES, false);
    size_t cold = warm;
    while (level(cold, IS_EMPTIED) > 0)
        cold++;
    size_t hops = (size_t)word(launch, ROUNDS) * CHASE_ROUND_HOPS;
    size_t cold_hops = smaller(hops, chain.nodes - smaller(warming.count, chain.nodes));
    size_t warming_steps = warming.count ? warming.count / warming.lanes : 0;
    return (double)(warming_steps + cold_hops) * level(cold, LATENCY_NS) +
           (double)(hops - cold_hops) * level(warm, LATENCY_NS);
}

static double ring_walk_ns(const struct launch *launch, double thread_bytes)
{
    double ring_bytes = word(launch, CHUNKS) * thread_bytes * launch->warp_lanes;
    bool divided = (size_t)word(launch, RING_STEP) * launch->warp_lanes > launch->threads;
    return thread_bytes * (double)(launch->blocks * launch->threads) * word(launch, ROUNDS) /
           level(level_holding(0, ring_bytes, divided), BYTES_PER_NS);
}

/* Each tile goes to the same compute unit in every pass, which is the worst case. */
static double stream_ns(const struct launch *launch, double thread_bytes, bool writes)
{
    double bytes = thread_bytes * (double)(launch->blocks * launch->threads);
    size_t row = 0;
    while (writes && level(row, TAKES_WRITES) == 0)
        row++;
    return bytes * (double)launch->rows / level(level_holding(row, bytes, true), BYTES_PER_NS);
}

/* The lanes that are served together take a cycle for each distinct word in their busiest bank. */
static size_t request_cycles(const uint32_t *offsets, size_t lanes)
{
    size_t banks = (size_t)setting("BANKS", 0);
    size_t words_in_bank[64] = {0};
    size_t cycles = 0;
    for (size_t lane = 0; lane < lanes; lane++) {
        size_t first_reader = 0;
        while (offsets[first_reader] / 4 != offsets[lane] / 4)
            first_reader++;
        size_t *words = &words_in_bank[offsets[lane] / 4 % banks];
        *words += first_reader == lane;
        cycles = *words > cycles ? *words : cycles;
    }
    return cycles;
}

static double shared_loads_ns(const struct launch *launch)
{
    enum { CYCLE_NS = 20 };
    struct shared_pattern pattern;
    memcpy(&pattern, launch->arguments[PATTERN], sizeof pattern);
    size_t requests =
        launch->threads / launch->warp_lanes * word(launch, ROUNDS) * SHARED_ROUND_ACCESSES;
    size_t together = smaller((size_t)setting("BANKS", 1), launch->warp_lanes);
    size_t least_cycles = (size_t)setting("BANKS", 2);
    size_t cycles = 0;
    for (size_t lane = 0; lane < launch->warp_lanes; lane += together)
        cycles += request_cycles(pattern.offsets + lane, together);
    return (double)(requests * (cycles > least_cycles ? cycles : least_cycles) * CYCLE_NS);
}

static bool starts_with(const char *name, const char *start)
{
    return strncmp(name, start, strlen(start)) == 0;
}

double model_ns(const struct launch *launch)
{
    const char *name = launch->name;
    /* A name ends in the number of 16-byte accesses of a thread. */
    double thread_bytes = 16 * (name[strlen(name) - 1] - '0');
    if (strcmp(name, "chase") == 0)
        return LAUNCH_NS + chase_ns(launch);
    if (starts_with(name, "ring_walk_"))
        return LAUNCH_NS + ring_walk_ns(launch, thread_bytes);
    if (starts_with(name, "read_") || starts_with(name, "write_"))
        return LAUNCH_NS + stream_ns(launch, thread_bytes, starts_with(name, "write_"));
    if (strcmp(name, "loads_4") == 0 || strcmp(name, "loads_1") == 0)
        return LAUNCH_NS + shared_loads_ns(launch);
    return -1;
}
