#include "bench/probes/probes.h"
#include "kernels/data.h"
#include "kernels/sync.h"

enum { SPACE_SHARED, SPACE_GLOBAL };

/* What a warp adds in one instruction: 1 + 2 + ... + 32. */
enum { WARP_SUM = WARP_LANES * (WARP_LANES + 1) / 2 };

struct state {
    uint32_t *counters, *on_host;
    uint32_t sets;
    size_t count;
    uint32_t total; /* that all samples have added */
};

/* One set of counters loads the slices of L2 unevenly, and differently in every run, so warps go
 * round several. Warps that share an address keep to one set, or they would drift apart. */
static uint32_t sets_for(const struct trial *trial, size_t set_bytes)
{
    size_t fitting = trial->device->l2_bytes / 6 / set_bytes;
    return trial_value(trial, "sharers") > WARP_LANES || fitting == 0 ? 1 : (uint32_t)fitting;
}

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    if (trial_value(trial, "space") == SPACE_SHARED)
        return trial_value(trial, "sharers") <= BLOCK_THREADS || trial_clip(trial);
    size_t threads = (size_t)trial->device->sm_count * BLOCK_THREADS;
    state->sets = sets_for(trial, threads * sizeof(uint32_t));
    state->count = state->sets * threads;
    state->counters = trial_memory(trial, MEMORY_DEVICE, 4 * state->count);
    state->on_host = trial_memory(trial, MEMORY_PINNED, 4 * state->count);
    if (!state->counters || !state->on_host)
        return false;
    launch_fill(state->counters, 4 * state->count, (struct data){0});
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    struct grid grid = trial_grid(trial, trial->device->sm_count, BLOCK_THREADS);
    if (state->counters)
        launch_global_atomics(grid, trial_u32(trial, "sharers"), state->counters, state->sets);
    else
        launch_shared_atomics(grid, trial_u32(trial, "sharers"));
    uint32_t added = grid.blocks * (BLOCK_THREADS / WARP_LANES) * grid_rounds(grid) *
                     ATOMIC_ROUND_ADDS * WARP_SUM;
    state->total += added;
    sample->operations = grid_timed_thread_rounds(grid) * ATOMIC_ROUND_ADDS;
    return trial_collect(trial, grid, state->counters ? 0 : added, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = trial->state;
    if (!state->counters)
        return true;
    if (!trial_copy(trial, state->on_host, state->counters, 4 * state->count))
        return false;
    uint32_t total = 0;
    for (size_t i = 0; i < state->count; i++)
        total += state->on_host[i];
    return trial_expect(trial, "the sum of the counters", total, state->total);
}

const struct probe sync_atomics_probe = {
    .name = "sync.atomics",
    .version = 2,
    .section = SECTION_SYNC,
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
                    .quick = "1,32", .thorough = "1..128K", .min = 1, .max = 1 << 24},
                   {"space", .help = "where the counters lie",
                    .choices = CHOICES("shared", "global")}},
    .metrics = {&metric_rate},
    .clock = PACED_BY_SM,
    .findings = {{"shared.atomic_rate", "Shared atomics, uncontended", .tolerance = TOLERANCE_LOOSE,
                  .at = "space=shared sharers=1"},
                 {"global.atomic_rate", "Global atomics, uncontended",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "space=global sharers=1",
                  .clock = PACED_BY_CHIP},
                 {"global.atomic_slowdown", "Global atomics, a warp on one address, slowdown",
                  "Global atomics take {} as long when a warp's lanes share one address: reduce "
                  "within the warp first.",
                  TOLERANCE_NOT_JUDGED, "space=global sharers=1", "space=global sharers=32",
                  .better = BETTER_LOWER}},
    .sampling = {.sample_seconds = 150e-6, .precision = 0.02, .point_seconds = 4e-3},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
