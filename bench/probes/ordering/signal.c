#include "bench/probes/probes.h"
#include "bench/workloads/ordering/sm_routes.h"

enum { SAME_SIDE, ACROSS };

struct state {
    struct sm_routes routes;
    struct buffer gave_up; /* one pinned word */
};

PROBE_STATE(struct state)

/* Pairs as many SMs as possible. They come in a shuffled order, so that few are neighbours. */
static bool pair_sms(struct trial *trial, struct sm_routes *routes, bool across)
{
    uint32_t sms = trial->device->sm_count;
    uint32_t waiting[2][MAX_SMS];
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < sms; i++) {
        uint32_t block = permute(i, sms, trial->seed);
        bool side = routes->survey.sides.of_sm[block];
        bool wanted = side != across;
        if (counts[wanted] == 0) {
            waiting[side][counts[side]++] = block;
            continue;
        }
        uint32_t partner = waiting[wanted][--counts[wanted]];
        if (!sm_routes_add(trial, routes, block, ROUTE_LEADS, partner) ||
            !sm_routes_add(trial, routes, partner, ROUTE_FOLLOWS, block))
            return false;
    }
    return routes->count > 0 || trial_skip(trial, "no two SMs lie that way");
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    bool across = trial_value(trial, "partner") == ACROSS;
    state->gave_up = trial_memory(trial, MEMORY_PINNED, sizeof(uint32_t));
    if (!buffer_exists(state->gave_up) || !sm_routes_start(trial, &state->routes))
        return false;
    *(uint32_t *)state->gave_up.host = 0;
    if (state->routes.survey.sides.count == 0)
        return trial_skip(trial, SIDES_UNCLEAR);
    if (state->routes.survey.sides.count == 1 && across)
        return trial_skip(trial, "L2 has one partition");
    return pair_sms(trial, &state->routes, across) && sm_routes_send(trial, &state->routes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    struct grid grid = trial_grid(trial, trial->device->sm_count, 1);
    sm_routes_clear_lines(trial, &state->routes);
    LAUNCH(trial, signals, grid, &state->routes.lines, state->gave_up);
    if (!trial_wait(trial))
        return false;
    if (*(const uint32_t *)state->gave_up.host)
        return trial_skip(trial, "an SM's partner never answered, as can happen under MPS");
    uint64_t rounds = grid_rounds(grid);
    uint32_t words = state->routes.count * ROUTE_LINES;
    /* Each SM's cycles cover its partner's hops too. */
    sample->operations = 2.0 * words * grid.iterations;
    return trial_collect(trial, grid, words * (uint32_t)(rounds * (rounds + 1) / 2), sample);
}

const struct probe ordering_signal_probe = {
    .name = "ordering.signal",
    .version = 1,
    .section = SECTION_SYNC,
    .order = 8130,
    .summary = "A flag from one SM to another",
    .method = "All SMs are paired, on one side of L2 or across its two sides. The two of a pair "
              "take turns to store a flag that the other polls, with no fence. Each receives on 8 "
              "lines, whose home in L2 is near to it, far, or half of each. A sample is the mean "
              "time of one way, over all pairs.",
    .reading =
        "Across the chip, a flag is quicker if its home is on the receiver's side. A flag that "
        "announces other data needs a fence first, which adds the fence's time.",
    .figure = FIGURE_BARS,
    .parameters = {{"partner", .help = "where the other SM is",
                    .choices = CHOICES("same_side", "across")},
                   HOME_PARAMETER(.help = "the side of L2 that the flags belong to, seen from the "
                                          "receiver",
                                  .quick = "either")},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"sync.signal_latency", "A flag to an SM on the same side of L2",
                  .tolerance = TOLERANCE_LOOSE, .at = "partner=same_side home=either",
                  .role = FINDING_LATENCY},
                 {"sync.far_signal_latency", "A flag to an SM on the other side of L2",
                  .tolerance = TOLERANCE_LOOSE, .at = "partner=across home=either",
                  .role = FINDING_LATENCY}},
    .capabilities =
        SIDE_SURVEY_CAPABILITIES | CAPABILITY_COOPERATIVE_LAUNCH | CAPABILITY_MAPPED_MEMORY,
    .sampling = {.sample_seconds = 40e-6, .precision = 0.02, .point_seconds = 1e-3},
    .prepare = prepare,
    .sample = sample,
};
