#include "bench/workloads/global/persistence.h"
#include "bench/probes/probes.h"
#include "bench/workloads/global/pointer_chase.h"
#include "bench/workloads/global/stream.h"

enum { NORMAL, PERSISTING };

struct state {
    struct pointer_chase pointer_chase;
    struct stream traffic;
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    size_t hot_bytes = trial->device->persisting_l2_bytes / 8;
    if (hot_bytes == 0)
        return trial_skip(trial, "this GPU sets no part of L2 aside, as under MIG");
    if (!pointer_chase_prepare_warm(trial, &state->pointer_chase, CHASE_PAST_L1, 0, hot_bytes) ||
        !stream_prepare(trial, &state->traffic, STREAM_READ, trial_value(trial, "traffic"),
                        MEMORY_DEVICE))
        return false;
    state->pointer_chase.iterations = 8;
    return trial_value(trial, "policy") == NORMAL ||
           persistence_start(trial, state->pointer_chase.chase.base, hot_bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    struct sample warming = {0};
    pointer_chase_keep_warm(trial, &state->pointer_chase);
    if (!pointer_chase_sample(trial, &state->pointer_chase, &warming))
        return false;
    stream_launch(trial, &state->traffic);
    return pointer_chase_sample(trial, &state->pointer_chase, sample);
}

const struct probe global_persistence_probe = {
    .name = "global.persistence",
    .version = 1,
    .section = SECTION_GLOBAL,
    .order = 4210,
    .summary = "L2 persistence",
    .method = "A small hot buffer is read, other data is streamed through L2, and the hot buffer "
              "is chased. An access policy window marks it as persisting, or does not. The "
              "set-aside is cleared and restored after each point.",
    .reading = "Streaming pushes a normal buffer out to DRAM. A persisting one stays in L2, though "
               "half of it may lie on the far side.",
    .parameters = {BYTES_PARAMETER("traffic", .help = "bytes streamed between the two reads",
                                   .title = "Other data streamed", .values = "4M..512M",
                                   .quick = "512M", .min = STREAM_TILE_BYTES),
                   {"policy", .help = "the hot buffer's policy",
                    .choices = CHOICES("normal", "persisting")}},
    .metrics = {&metric_latency},
    .clock = PACED_BY_CHIP,
    .findings = {{"l2.persistence_gain", "L2 persistence, speed-up",
                  "After heavy streaming, a persisting buffer answers {} as fast as a normal one.",
                  TOLERANCE_LOOSE, "policy=normal traffic=512M", "policy=persisting traffic=512M"}},
    .capabilities = CAPABILITY_L2_PERSISTENCE | CAPABILITY_CACHE_OPERATORS,
    .sampling = {.precision = 0.03, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
};
