#include "bench/probes/probes.h"
#include "bench/workloads/chip/l2_sides.h"
#include "bench/workloads/global/stream.h"
#include "harness/probe/selector.h"

#include <string.h>

enum { NEAR, FAR };
enum { HIT, MISS };

/* A chase stays well within the half of an SM's lines that has either home. */
enum { ITERATIONS = 3, HOPS = (ITERATIONS + 1) * SIDE_ROUND_HOPS };

/* The tables that the kernels read, in one allocation. */
struct routes {
    struct buffer sms;   /* a struct side_of_sm for each SM id */
    struct buffer next;  /* a uint32_t for each line */
    struct buffer homes; /* a uint8_t for each line */
};

struct state {
    struct side_survey survey;
    struct routes routes; /* in device memory */
    struct stream flush;
    uint32_t flushes;
    uint32_t ends; /* the sum of the offsets at which the chases end */
};

PROBE_STATE(struct state)

static size_t routes_bytes(size_t lines)
{
    return MAX_SMS * sizeof(struct side_of_sm) + lines * (sizeof(uint32_t) + sizeof(uint8_t));
}

static struct routes routes_in(struct buffer memory, size_t lines)
{
    struct buffer next = buffer_at(memory, MAX_SMS * sizeof(struct side_of_sm));
    return (struct routes){memory, next, buffer_at(next, lines * sizeof(uint32_t))};
}

/* Links those of one block's own lines that have the wanted home. Returns whether they are enough.
 */
static bool link_lines(struct state *state, struct routes routes, uint32_t block, bool want_far)
{
    struct side_of_sm *sm =
        (struct side_of_sm *)routes.sms.host + state->survey.times[block].sm % MAX_SMS;
    uint32_t *next = routes.next.host;
    uint8_t *homes = routes.homes.host;
    uint32_t *link = &sm->first_line;
    uint32_t linked = 0;
    sm->side = state->survey.sides.of_sm[block];
    for (uint32_t i = 0; i < SIDE_OWN_LINES; i++) {
        uint32_t line = side_survey_line(block, i);
        bool far = side_survey_is_far(&state->survey, block, i);
        homes[line] = sm->side != far;
        if (far != want_far)
            continue;
        *link = line;
        link = &next[line];
        if (linked++ == HOPS)
            state->ends += (uint32_t)chain_offset(&state->survey.lines.layout, line);
    }
    return linked > HOPS;
}

static bool lay_routes(struct trial *trial, struct state *state)
{
    const struct sides *sides = &state->survey.sides;
    size_t lines = state->survey.lines.layout.nodes;
    struct buffer on_host = trial_memory(trial, MEMORY_PINNED, routes_bytes(lines));
    struct buffer on_device = trial_memory(trial, MEMORY_DEVICE, routes_bytes(lines));
    if (!buffer_exists(on_host) || !buffer_exists(on_device))
        return false;
    memset(on_host.host, 0, routes_bytes(lines));
    unsigned across = 0;
    for (uint32_t block = 0; block < trial->device->sm_count; block++) {
        across += sides->of_sm[block];
        if (!link_lines(state, routes_in(on_host, lines), block, trial_value(trial, "home") == FAR))
            return trial_skip(trial, "too few of an SM's lines have that home");
    }
    trial_note(trial, "partitions", sides->count);
    trial_note(trial, "sms_on_smaller_side",
               (double)smaller(across, trial->device->sm_count - across));
    state->routes = routes_in(on_device, lines);
    if (!trial_copy(trial, on_device, on_host, routes_bytes(lines)))
        return false;
    LAUNCH(trial, side_links, &state->survey.lines, state->routes.next);
    return true;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    if (!side_survey_take(trial, &state->survey))
        return false;
    unsigned sides = state->survey.sides.count;
    if (sides == 0)
        return trial_skip(trial, SIDES_UNCLEAR);
    if (sides == 1 && trial_value(trial, "home") == FAR)
        return trial_skip(trial, "L2 has one partition");
    if (sides == 1 && trial_value(trial, "access") == HIT &&
        128 * (size_t)state->survey.lines.layout.nodes > trial->device->l2_bytes / 2)
        return trial_skip(trial, "L2 is too small to hold every SM's lines");
    return lay_routes(trial, state) && stream_prepare_flush(trial, &state->flush);
}

/* Some cards stall all of DRAM at a steady rate. Evenly spaced samples can keep step with that, and
 * each meet a stall. So a random part of the flush is read first, which spaces them unevenly. */
static void flush_for_a_random_time(struct trial *trial, struct state *state)
{
    struct stream part = state->flush;
    size_t grains = part.bytes / STREAM_GRAIN_BYTES;
    part.bytes = (1 + hash32(trial->seed + state->flushes++) % grains) * STREAM_GRAIN_BYTES;
    stream_launch(trial, &part);
    stream_launch(trial, &state->flush);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct grid grid = trial_grid(trial, trial->device->sm_count, 1);
    grid.iterations = ITERATIONS;
    flush_for_a_random_time(trial, state);
    if (trial_value(trial, "access") == HIT)
        LAUNCH(trial, side_warming, &state->survey.lines, grid.blocks, state->routes.sms,
               state->routes.homes);
    LAUNCH(trial, side_chase, grid, &state->survey.lines, state->routes.sms);
    if (!trial_collect(trial, grid, state->ends, sample))
        return false;
    sample->operations = ITERATIONS * SIDE_ROUND_HOPS;
    sample->cycles = sample->median_cycles;
    return true;
}

static struct finding_value partitions(const struct analysis *analysis, const char *at)
{
    const struct point *point = selector_find(analysis->curves, at).point;
    double count = point ? fact_number(point->facts, "partitions") : NAN;
    if (isnan(count))
        return finding_value_unknown(point && point->reason ? point->reason
                                                            : "the sides were not found");
    return finding_value_of(estimate_exact(count, 1));
}

static struct finding_value if_split(const struct analysis *analysis, const char *at)
{
    if (partitions(analysis, at).estimate.value == 1)
        return finding_value_unknown("L2 has one partition");
    return analysis_point(analysis, at);
}

const struct probe global_sides_probe = {
    .name = "global.sides",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4010,
    .summary = "The two sides of L2: near and far hits and misses",
    .method =
        "Every SM times atomics on the same 128 lines. An atomic goes to the line's home, so SMs "
        "on opposite sides find opposite lines slow. Each SM then chases lines of its own whose "
        "home is near, or far, each line once. Before that, L2 is flushed and, for a hit, the SMs "
        "on the home's side read the lines. A sample is the median over the SMs.",
    .reading = "The gap between near and far is the cost of crossing the chip. Only the first load "
               "of a far line pays it, since it leaves a copy on the near side.",
    .figure = FIGURE_BARS,
    .parameters = {{"access", .help = "whether L2 holds the line",
                    .choices = CHOICES("hit", "miss")},
                   {"home", .help = "the side of L2 that the line belongs to",
                    .choices = CHOICES("near", "far")}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"l2.partitions", "L2 partitions", .tolerance = TOLERANCE_EXACT,
                  .at = "access=miss home=near", .derive = partitions, .unit = "count",
                  .better = BETTER_EQUAL, .source = SOURCE_INFERRED},
                 {"l2.far_latency", "L2 latency, hit on the far side",
                  .tolerance = TOLERANCE_LATENCY, .at = "access=hit home=far", .level = IN_L2_FAR,
                  .role = FINDING_LATENCY},
                 {"dram.near_latency", "DRAM latency, line's home on the near side",
                  .tolerance = TOLERANCE_SIDE_LATENCY, .at = "access=miss home=near",
                  .derive = if_split, .role = FINDING_LATENCY, .unit = "cycles",
                  .better = BETTER_LOWER},
                 {"dram.far_latency", "DRAM latency, line's home on the far side",
                  .tolerance = TOLERANCE_SIDE_LATENCY, .at = "access=miss home=far",
                  .role = FINDING_LATENCY}},
    .capabilities = SIDE_SURVEY_CAPABILITIES | CAPABILITY_CACHE_OPERATORS,
    .sampling = {.precision = 0.005, .point_seconds = 6e-3},
    .prepare = prepare,
    .sample = sample,
};
