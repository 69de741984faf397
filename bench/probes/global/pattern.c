#include "bench/probes/probes.h"
#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"
#include "bench/workloads/shared/shared_request.h"
#include "kernels/global_request.h"
#include "reports/layout/packing.h"

struct state {
    struct global_request request;
    struct request packed; /* the first request */
    unsigned useful_bytes; /* of one request */
    bool in_dram;
};

PROBE_STATE(struct state)

/* A block that moved less than this would measure how fast blocks start. */
enum { LEAST_BLOCK_BYTES_IN_DRAM = 16384, LEAST_BLOCK_BYTES_IN_L2 = 65536 };

static size_t buffer_bytes(const struct request_grid *grid)
{
    return (grid->count >> grid->shift_bits) * grid->period_bytes;
}

/* About `wanted` requests: for DRAM no fewer, and for L2 no more. */
static void lay_out(struct state *state, const struct request *request, uint32_t rounds,
                    uint32_t wanted, uint64_t most_gap_bytes)
{
    unsigned most_shift_bits = 0;
    while (rounds * GLOBAL_REQUEST_IN_FLIGHT << (most_shift_bits + 1) <= wanted)
        most_shift_bits++;
    struct packing packing = packing_of(request, most_shift_bits, most_gap_bytes);
    struct request_grid grid = {.period_bytes = packing.period_bytes,
                                .shift_bytes = packing.shift_bytes,
                                .shift_bits = packing.shift_bits,
                                .rounds = rounds};
    uint32_t grain = request_grid_grain(&grid);
    grid.count = (uint32_t)round_down(wanted + (state->in_dram ? grain - 1 : 0), grain);
    state->request.grid = grid;
    state->packed = packing.request;
}

/* Narrows the pattern's widest gaps until its copies fit the memory at hand. */
static bool choose_grid(struct trial *trial, const struct request *request, unsigned sectors)
{
    struct state *state = state_of(trial);
    size_t round_bytes =
        GLOBAL_REQUEST_WARPS * GLOBAL_REQUEST_IN_FLIGHT * sectors * SECTOR_MODEL_SECTOR_BYTES;
    size_t block_bytes = state->in_dram ? LEAST_BLOCK_BYTES_IN_DRAM : LEAST_BLOCK_BYTES_IN_L2;
    uint32_t rounds = (uint32_t)((block_bytes + round_bytes - 1) / round_bytes);
    unsigned each_bytes = packing_footprint_bytes(request);
    size_t footprint_bytes = level_footprint(trial, state->in_dram ? LEVEL_DRAM : LEVEL_L2);
    uint32_t wanted = (uint32_t)((footprint_bytes + each_bytes - 1) / each_bytes);

    const struct request_grid *grid = &state->request.grid;
    uint64_t gap_bytes = GLOBAL_ADDRESS_LIMIT;
    lay_out(state, request, rounds, wanted, gap_bytes);
    uint64_t typed_period_bytes = grid->period_bytes;
    while (buffer_bytes(grid) > trial_device_room(trial) && gap_bytes > SECTOR_MODEL_LINE_BYTES) {
        gap_bytes /= 2;
        lay_out(state, request, rounds, wanted, gap_bytes);
    }
    if (grid->period_bytes != typed_period_bytes)
        trial_note(trial, "gaps_narrowed_to_bytes", (double)gap_bytes);
    note_serving_level(trial, (size_t)grid->count * each_bytes);
    return grid->count || trial_skip(trial, "L2 is too small for this pattern");
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    struct instruction instruction = instruction_at(trial_value(trial, "instruction"));
    if (trial_value(trial, "level") == LEVEL_L1)
        return trial_skip(trial, "its loads bypass L1");
    struct request request;
    if (!request_needs(trial, &instruction) || !request_of_trial(trial, &instruction, &request))
        return false;
    struct sector_cost cost = sectors_cost(&instruction, &request);
    *state = (struct state){{.data = data_ramp(trial->seed),
                             .mismatches = mismatches_new(trial),
                             .width = instruction.width_bytes,
                             .inactive_lanes = request.inactive_lanes,
                             .stores = instruction.is_store},
                            .useful_bytes = cost.useful_bytes,
                            .in_dram = trial_value(trial, "level") == LEVEL_DRAM};
    if (!buffer_exists(state->request.mismatches) || !choose_grid(trial, &request, cost.sectors))
        return false;
    size_t bytes = buffer_bytes(&state->request.grid);
    state->request.base = trial_memory(trial, MEMORY_DEVICE, bytes);
    state->request.offsets = trial_memory(trial, MEMORY_DEVICE, sizeof state->packed.addresses);
    if (!buffer_exists(state->request.base) || !buffer_exists(state->request.offsets) ||
        !trial_copy(trial, state->request.offsets, buffer_of_host(state->packed.addresses),
                    sizeof state->packed.addresses))
        return false;
    LAUNCH(trial, fill, state->request.base, bytes,
           instruction.is_store ? data_ramp(trial->seed + 1) : state->request.data);
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    struct global_request request = state->request;
    /* An untimed pass leaves L2 as full of unwritten lines as the timed ones will. */
    bool lead_in = request.stores && state->in_dram;
    request.passes = 1;
    if (lead_in)
        LAUNCH(trial, global_request, &request);
    request.passes = (uint32_t)smaller(trial->iterations, GLOBAL_REQUEST_MAX_PASSES);
    trial_timer_start(trial, lead_in ? 0 : 1);
    LAUNCH(trial, global_request, &request);
    sample->operations = (double)request.grid.count * request.passes;
    sample->bytes = sample->operations * state->useful_bytes;
    return trial_timer_stop(trial, sample);
}

/* Loads check what stores wrote. */
static bool verify(struct trial *trial)
{
    struct global_request check = state_of(trial)->request;
    check.stores = false;
    check.passes = 1;
    uint64_t last = request_grid_start(&check.grid, check.grid.count - 1) +
                    state_of(trial)->packed.addresses[0];
    if (!mismatches_plant(trial, buffer_at(check.base, last)))
        return false;
    LAUNCH(trial, global_request, &check);
    return mismatches_expect_one(trial, check.mismatches);
}

const struct probe global_pattern_probe = {
    .name = "global.pattern",
    .version = 2,
    .oldest_usable_version = 2,
    .section = SECTION_GLOBAL,
    .order = 4195,
    .summary = "Your own global memory pattern",
    .method =
        "Every warp repeats one request, each time on sectors of its own, over a buffer that "
        "L2 holds or that only DRAM does. A warp keeps up to eight in flight, and loads bypass "
        "L1. Only the bytes that lanes ask for "
        "are counted.",
    .reading = "The fewer of a sector's bytes the lanes use, the lower the bars.",
    .figure = FIGURE_BARS,
    .parameters = {LEVEL_PARAMETER(.values = "l2,dram"),
                   {"instruction", .help = "ld1 to ld16, or st1 to st16",
                    .choices = CHOICES(PLAIN_INSTRUCTION_NAMES), .values = "ld4"},
                   LANES_PARAMETER(.max = GLOBAL_ADDRESS_LIMIT),
                   ACTIVE_PARAMETER},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings = {{"global.pattern_l2_bandwidth", "Your global memory pattern, useful bytes in L2",
                  .tolerance = TOLERANCE_LOOSE, .at = "level=l2"},
                 {"global.pattern_dram_bandwidth",
                  "Your global memory pattern, useful bytes in DRAM", .tolerance = TOLERANCE_LOOSE,
                  .at = "level=dram", .clock = PACED_BY_MEMORY}},
    .only_by_name = true,
    .sampling = {.sample_seconds = 200e-6, .precision = 0.02},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
