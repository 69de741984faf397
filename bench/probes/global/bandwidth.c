#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/global/bandwidth_plateaus.h"
#include "bench/workloads/global/resident_loop.h"
#include "bench/workloads/global/stream.h"
#include "reports/base/text.h"

#include <string.h>

struct state {
    struct resident_loop loop; /* for small working sets */
    struct stream stream;      /* for large working sets, and for writes */
};

PROBE_STATE(struct state)

/* With less than a tile for each SM, writers collide on lines, and the figure is no level's. */
static bool writes_collide(double bytes, double sm_count)
{
    return bytes < sm_count * STREAM_TILE_BYTES;
}

static uint64_t adjust(struct trial *trial, uint64_t bytes)
{
    bool writes = trial_value(trial, "op") == STREAM_WRITE;
    return writes && writes_collide((double)bytes, trial->device->sm_count) ? 0 : bytes;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    enum stream_op op = trial_u32(trial, "op");
    size_t bytes = trial_value(trial, "size");
    if (!trial_is_set(trial, "size") && on_cpu(trial) &&
        bytes > device_dram_footprint(trial->device))
        return trial_clip(trial);
    if (!adjust(trial, bytes))
        return trial_skip(trial,
                          "writes need %zu KiB for each of %u SMs, or the SMs collide on lines",
                          STREAM_TILE_BYTES / KIB, trial->device->sm_count);
    const struct device *device = trial->device;
    size_t sm_bytes = device->l1_bytes ? device->l1_bytes : device->shared_bytes_per_sm;
    if (op == STREAM_WRITE || bytes > sm_bytes) {
        trial_note(trial, "bypasses_l1", trial_has(trial, CAPABILITY_CACHE_OPERATORS));
        return stream_prepare(trial, &state->stream, op, bytes, MEMORY_DEVICE);
    }

    state->loop = resident_loop_for(trial, LEVEL_L1);
    struct ring_walk *walk = &state->loop.ring_walk;
    while (walk->vectors > 1 && bytes % resident_loop_chunk_bytes(trial, &state->loop))
        walk->vectors /= 2;
    return resident_loop_prepare(trial, &state->loop, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    return state->stream.bytes ? stream_sample(trial, &state->stream, sample)
                               : resident_loop_sample(trial, &state->loop, sample);
}

static bool verify(struct trial *trial)
{
    struct state *state = state_of(trial);
    return !state->stream.bytes || stream_verify(trial, &state->stream);
}

/* Version 1 also wrote to sets so small that the SMs collided. */
static void correct(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->curves->series_count; i++) {
        struct series *series = &analysis->curves->series[i];
        bool writes = strcmp(text_or(fact_text(series->params, "op"), ""), "write") == 0;
        for (size_t j = 0; writes && j < series->point_count; j++) {
            struct point *point = &series->points[j];
            if (writes_collide(point->x, analysis_fact(analysis, "sm_count")))
                *point = (struct point){
                    .x = point->x,
                    .y = estimate_unknown(),
                    .reason = "the SMs collided on lines, so it was no level's bandwidth"};
        }
    }
}

static void annotate(const struct analysis *analysis)
{
    mark_bandwidth_plateaus(analysis, "op=read", "op=write");
}

const struct probe global_bandwidth_probe = {
    .name = "global.bandwidth",
    .version = 2,
    .section = SECTION_GLOBAL,
    .order = 4040,
    .leads = true,
    .summary = "Bandwidth against working set",
    .method = "While the working set fits an SM's storage, every SM reads all of it through L1. "
              "For larger sets, and for writes, each block takes one tile in launch order, past "
              "L1, so that no block runs ahead of the others. Steps are bisected.",
    .reading = "Reads step down from L1 to L2 to DRAM. Just past L1 they can still beat L2, where "
               "the chip merges loads of one line from several SMs on their way to it. Writes "
               "always go to L2, "
               "and their curve starts where each SM has a tile to itself.",
    .y_axis = Y_AXIS_LOG,
    .parameters = {SIZE_PARAMETER(.help = "the working set", .title = "Working set",
                                  .values = "1K..64K,64K..256M:2,512M,1G", .quick = "64K,16M,512M",
                                  .thorough = "1K,2K..4G:4", .min = 512, .grain = 512),
                   STREAM_OP_PARAMETER("read", "write")},
    .metrics = {&metric_bandwidth},
    .sampling = {.sample_seconds = 250e-6, .precision = 0.01},
    .refine = BISECT_STEPS,
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .annotate = annotate,
    .correct = correct,
};
