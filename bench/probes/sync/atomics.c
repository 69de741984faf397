#include "bench/probes/probes.h"
#include "kernels/data.h"
#include "kernels/sync.h"

enum { SPACE_SHARED, SPACE_GLOBAL };

struct state {
    struct buffer counters, on_host; /* for global atomics alone */
    uint32_t sets;
    size_t count;
    uint32_t total; /* that all samples have added */
};

PROBE_STATE(struct state)

/* One set of counters loads the slices of L2 unevenly, and differently in every run, so warps go
 * round several. Warps that share an address keep to one set, or they would drift apart. */
static uint32_t sets_for(const struct trial *trial, size_t set_bytes)
{
    size_t fitting = trial->device->l2_bytes / 6 / set_bytes;
    return trial_value(trial, "sharers") > trial->device->warp_lanes || fitting == 0
               ? 1
               : (uint32_t)fitting;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    if (trial_value(trial, "space") == SPACE_SHARED)
        return trial_needs_threads(trial, trial_value(trial, "sharers"));
    size_t threads = (size_t)trial->device->sm_count * trial->device->block_threads;
    state->sets = sets_for(trial, threads * sizeof(uint32_t));
    state->count = state->sets * threads;
    state->counters = trial_memory(trial, MEMORY_DEVICE, 4 * state->count);
    state->on_host = trial_memory(trial, MEMORY_PINNED, 4 * state->count);
    if (!buffer_exists(state->counters) || !buffer_exists(state->on_host))
        return false;
    LAUNCH(trial, fill, state->counters, 4 * state->count, (struct data){0});
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct grid grid = full_grid(trial);
    bool global = buffer_exists(state->counters);
    if (global)
        LAUNCH(trial, global_atomics, grid, trial_u32(trial, "sharers"), state->counters,
               state->sets);
    else
        LAUNCH(trial, shared_atomics, grid, trial_u32(trial, "sharers"));
    /* In one instruction, a warp adds 1 + 2 + ... up to its number of lanes. */
    uint32_t warp_sum = grid.warp_lanes * (grid.warp_lanes + 1) / 2;
    uint32_t added = grid_warps(grid) * grid_rounds(grid) * ATOMIC_ROUND_ADDS * warp_sum;
    state->total += added;
    sample->operations = grid_timed_thread_rounds(grid) * ATOMIC_ROUND_ADDS;
    return trial_collect(trial, grid, global ? 0 : added, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    if (!buffer_exists(state->counters))
        return true;
    if (!trial_copy(trial, state->on_host, state->counters, 4 * state->count))
        return false;
    const uint32_t *counters = state->on_host.host;
    uint32_t total = 0;
    for (size_t i = 0; i < state->count; i++)
        total += counters[i];
    return trial_expect(trial, "the sum of the counters", total, state->total);
}

const struct probe sync_atomics_probe = {
    .name = "sync.atomics",
    .version = 2,
    .section = SECTION_SYNC,
    .order = 8010,
    .leads = true,
    .summary = "Atomics against contention",
    .method =
        "Every thread of a full block on each SM adds to a 32-bit integer that it shares with its "
        "neighbours. The result is not used, and each thread's add counts as one operation. While "
        "only lanes of one warp share a global address, each add moves on to other addresses "
        "within a sixth of L2.",
    .reading = "Throughput falls as more threads share an address. Shared memory keeps the "
               "contention within each SM.",
    .parameters = {{"sharers", "threads", "threads on one address", .scale = SCALE_LOG,
                    .title = "Threads per address", .values = "1..32,128,1024,8192",
                    .quick = "1,32", .thorough = "1..128K", .cpu = "1,32,8192", .min = 1,
                    .max = 1 << 24},
                   {"space", .help = "where the counters lie",
                    .choices = CHOICES("shared", "global")}},
    .metrics = {&metric_rate},
    .clock = PACED_BY_SM,
    .findings = {{"shared.atomic_rate", "Shared atomics, uncontended", .tolerance = TOLERANCE_LOOSE,
                  .at = "space=shared sharers=1"},
                 {"global.atomic_rate", "Global atomics, uncontended",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "space=global sharers=1",
                  .clock = PACED_BY_CHIP},
                 {"global.atomic_slowdown", "Global atomics, 32 threads on one address, slowdown",
                  "Global atomics take {} as long when 32 neighbouring threads share one address "
                  "as when each has its own. Summing their values first leaves one atomic.",
                  TOLERANCE_NOT_JUDGED, "space=global sharers=1", "space=global sharers=32",
                  .better = BETTER_LOWER}},
    .sampling = {.sample_seconds = 150e-6, .precision = 0.02, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
