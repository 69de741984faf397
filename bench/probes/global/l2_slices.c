#include "bench/probes/probes.h"
#include "bench/workloads/chip/l2_sides.h"
#include "bench/workloads/chip/sm_groups.h"
#include "bench/workloads/common/geometry_findings.h"
#include "kernels/slices.h"
#include "reports/analysis/slice_search.h"

#include <string.h>

/* More of a side's SMs than this share would fill their groups' ports. */
enum { SMS_FOR_EACH_LINE = 6 };

struct state {
    struct side_survey survey;
    struct contention lines;
    uint32_t *candidates; /* the byte offsets of the lines whose home is on the current side */
    size_t candidate_count;
    uint32_t *slices; /* that of one line for each slice so far */
    size_t slice_count;
};

PROBE_STATE(struct state)

static bool contend(void *trial_context, const uint32_t *numbers, size_t count, uint32_t *times)
{
    struct trial *trial = trial_context;
    const struct state *state = state_of(trial);
    struct contention *lines = &state_of(trial)->lines;
    for (size_t i = 0; i < count; i++)
        lines->offsets[i] = state->candidates[numbers[i]];
    lines->count = (uint32_t)count;
    lines->arrived += lines->count;
    memset(lines->cycles.host, 0, count * sizeof *times);
    LAUNCH(trial, contention, trial->device->sm_count, lines);
    bool ended = trial_wait(trial);
    memcpy(times, lines->cycles.host, count * sizeof *times);
    for (size_t i = 0; ended && i < count; i++)
        ended = times[i] || trial_skip(trial, "no block reached one of the SMs");
    return ended;
}

/* Stores the SMs' ids, and for each slice a list of its latency from each of them. */
static bool note_map(struct trial *trial, const struct state *state)
{
    const struct device *device = trial->device;
    size_t count = state->slice_count;
    size_t bytes = MAX_SMS * count * sizeof(uint16_t);
    struct buffer offsets = trial_memory(trial, MEMORY_PINNED, count * sizeof(uint32_t));
    struct buffer on_device = trial_memory(trial, MEMORY_DEVICE, bytes);
    struct buffer on_host = trial_memory(trial, MEMORY_PINNED, bytes);
    if (trial->outcome != POINT_MEASURED)
        return false;
    memcpy(offsets.host, state->slices, count * sizeof *state->slices);
    LAUNCH(trial, slice_latencies, device->sm_count, state->lines.pool, offsets, (uint32_t)count,
           on_device);
    if (!trial_copy(trial, on_host, on_device, bytes))
        return false;
    const uint16_t *cycles = on_host.host;
    json_t *map = json_array();
    for (size_t slice = 0; slice < count; slice++) {
        json_t *row = json_array();
        for (unsigned i = 0; i < device->sm_count; i++)
            json_array_append_new(row, json_integer(cycles[device->sm_ids[i] * count + slice]));
        json_array_append_new(map, row);
    }
    json_object_set_new(trial->facts, "slice_latencies", map);
    note_for_each_sm(trial, "sm_ids", NULL);
    return true;
}

/* Gives the SMs of one side, spread over their groups, and the lines that have their home there. */
static size_t choose_side(struct trial *trial, const struct sm_groups *groups, unsigned side)
{
    struct state *state = state_of(trial);
    const struct side_survey *survey = &state->survey;
    bool is_on_side[MAX_SMS] = {0};
    state->candidates = NULL;
    state->candidate_count = 0;
    for (uint32_t block = 0; block < trial->device->sm_count; block++) {
        bool same_side = survey->sides.of_sm[block] == side;
        is_on_side[survey->times[block].sm % MAX_SMS] = same_side;
        /* A disturbance can make a near line seem far, but not a far one near. */
        for (uint32_t i = 0; same_side && i < SIDE_OWN_LINES; i++)
            if (!side_survey_is_far(survey, block, i))
                *POOL_APPEND(&trial->pool, state->candidates, state->candidate_count) =
                    (uint32_t)chain_offset(&survey->lines.layout, side_survey_line(block, i));
    }
    uint32_t ids[MAX_SMS] = {0};
    sm_groups_spread(groups, trial->device, ids);
    size_t count = 0;
    for (unsigned i = 0; i < trial->device->sm_count; i++)
        if (is_on_side[ids[i]])
            ids[count++] = ids[i];
    memcpy(state->lines.sms, ids, sizeof state->lines.sms);
    return count;
}

/* An atomic from the other side would also take a slice there, on its way. */
static bool search_side(struct trial *trial, const struct sm_groups *groups, unsigned side)
{
    struct state *state = state_of(trial);
    size_t sms = choose_side(trial, groups, side);
    if (sms < 2)
        return trial_skip(trial, "it takes two SMs on each side of L2");
    size_t at_once = smaller(sms / SMS_FOR_EACH_LINE, CONTENTION_MOST_LINES);
    struct slices found = slice_search(&(struct slices_under_test){
        contend, trial, state->candidate_count, at_once < 2 ? 2 : at_once});
    for (size_t i = 0; i < found.count; i++)
        *POOL_APPEND(&trial->pool, state->slices, state->slice_count) =
            state->candidates[found.lines[i]];
    return !found.reason || trial_skip(trial, "%s", found.reason);
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct contention *lines = &state->lines;
    const struct sm_groups *groups = sm_groups_of(trial);
    lines->arrivals = trial_memory(trial, MEMORY_DEVICE, sizeof lines->arrived);
    lines->cycles = trial_memory(trial, MEMORY_PINNED, CONTENTION_MOST_LINES * sizeof(uint32_t));
    if (trial->outcome != POINT_MEASURED || !side_survey_take(trial, &state->survey) ||
        !trial_copy(trial, lines->arrivals, buffer_of_host(&lines->arrived), sizeof lines->arrived))
        return false;
    if (state->survey.sides.count == 0)
        return trial_skip(trial, SIDES_UNCLEAR);
    lines->pool = state->survey.lines.base;
    for (unsigned side = 0; side < state->survey.sides.count; side++) {
        if (!search_side(trial, groups, side))
            return false;
        if (side == 0)
            trial_note(trial, "slices_on_first_side", (double)state->slice_count);
    }
    /* The map would make a quick run's file half as large again. */
    return trial_is_quick(trial) || note_map(trial, state);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    sample->operations = (double)state_of(trial)->slice_count;
    return true;
}

const struct probe global_l2_slices_probe = {
    .name = "global.l2_slices",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4052,
    .summary = "L2's slices, and the latency from each SM to each",
    .method = "SMs do atomics at once, each on a random line of its own side of L2. Two lines of "
              "one slice take twice as "
              "long, so a line that no known slice slows is of a new one. The search ends when 14 "
              "lines for each slice have shown no more. Every SM then times an atomic on each "
              "slice, except in a quick run.",
    .reading = "Each cell is the latency of an atomic from one SM to one slice. Both are ordered "
               "by latency, so the large blocks are the sides of L2.",
    .figure = FIGURE_SLICE_MAP,
    .parameters = {{"part", .help = "what is counted", .choices = CHOICES("slices")}},
    .metrics = {&metric_count},
    .findings = {COUNT_FINDING("l2.slices", "L2 slices", .level = IN_L2, .role = FINDING_SLICES)},
    .capabilities = SIDE_SURVEY_CAPABILITIES,
    .prepare = prepare,
    .sample = sample,
};
