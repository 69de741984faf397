#include "kernels/transpose.h"
#include "bench/probes/probes.h"
#include "bench/workloads/pattern/arrays.h"

struct state {
    struct buffer to, from;
    size_t side;
};

PROBE_STATE(struct state)

/* The findings' matrix grows with L2. */
static uint64_t adjust(struct trial *trial, uint64_t side)
{
    return side == 8192 ? doubled_until_dram(trial, side, 2 * side * side * sizeof(uint32_t), 4)
                        : side;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    state->side = trial_value(trial, "side");
    size_t bytes = state->side * state->side * sizeof(uint32_t);
    state->from = trial_memory(trial, MEMORY_DEVICE, bytes);
    state->to = trial_memory(trial, MEMORY_DEVICE, bytes);
    if (!buffer_exists(state->from) || !buffer_exists(state->to))
        return false;
    LAUNCH(trial, fill, state->from, bytes, data_random(trial->seed));
    note_serving_level(trial, 2 * bytes);
    return true;
}

static void queue(struct trial *trial)
{
    const struct state *state = state_of(trial);
    LAUNCH(trial, transpose, trial_u32(trial, "method"), state->to, state->from,
           (uint32_t)state->side);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    return time_on_gpu(trial, queue, 2 * state->side * state->side * sizeof(uint32_t), sample);
}

static uint32_t expected(struct trial *trial, size_t index)
{
    size_t side = state_of(trial)->side;
    return data_word(data_random(trial->seed), index % side * side + index / side);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    return verify_words(trial, state->to, state->side * state->side, expected);
}

const struct probe pattern_transpose_probe = {
    .name = "pattern.transpose",
    .version = 1,
    .section = SECTION_PATTERNS,
    .order = 10010,
    .leads = true,
    .summary = "Transpose: naive, tiled and padded",
    .method = "A square matrix of 4-byte words is transposed directly, through a 32 by 32 tile in "
              "shared memory, or through a padded one. Each word counts one read and one write.",
    .reading = "Tiling makes the writes coalesce, and padding then removes the bank conflict. A "
               "matrix that fits L2 can pass the limit of DRAM.",
    .parameters = {{"side", "elements", "elements along each side", .scale = SCALE_LOG,
                    .title = "Matrix side", .values = "100,1001,2048,4096,8192", .quick = "8192",
                    .thorough = "100,1001,128..16384", .cpu = "100,1001", .min = 1, .max = 1 << 20},
                   {"method", .help = "how it is done",
                    .choices = CHOICES("naive", "tiled", "padded")}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_CHIP,
    .findings =
        {SHARE_FINDING("transpose.naive", "Naive transpose, share of DRAM copy bandwidth",
                       .at = "method=naive side=8192 served_by=dram", .derive = share_of_copy),
         SHARE_FINDING("transpose.tiled", "Tiled transpose, share of DRAM copy bandwidth",
                       .at = "method=tiled side=8192 served_by=dram", .derive = share_of_copy),
         SHARE_FINDING("transpose.padded", "Padded transpose, share of DRAM copy bandwidth",
                       "A transpose through a padded tile gets {} of DRAM's copy bandwidth.",
                       .at = "method=padded side=8192 served_by=dram", .derive = share_of_copy)},
    .needs = &global_dram_probe,
    .sampling = PATTERN_SAMPLING,
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
