#include "bench/probes/probes.h"
#include "bench/workloads/global/cache_traffic.h"

PROBE_STATE(struct stream)

static bool prepare(struct trial *trial)
{
    static const unsigned capabilities[] = {
        [STAGING_ASYNC] = CAPABILITY_ASYNC_COPIES, [STAGING_BULK] = CAPABILITY_BULK_COPIES};
    return trial_needs(trial, capabilities[trial_value(trial, "path")]) &&
           (trial_value(trial, "level") != LEVEL_L2 || trial_needs_shared_l2(trial)) &&
           stream_prepare(trial, state_of(trial), STREAM_READ,
                          level_footprint(trial, trial_u32(trial, "level")), MEMORY_DEVICE);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct stream *stream = state_of(trial);
    stream->passes = (uint32_t)smaller(trial->iterations, STREAM_MAX_PASSES);
    trial_timer_start(trial, 1);
    LAUNCH(trial, staged_read, stream, trial_u32(trial, "path"));
    sample->bytes = (double)stream->bytes * stream->passes;
    return trial_timer_stop(trial, sample);
}

static bool verify(struct trial *trial)
{
    struct stream *stream = state_of(trial);
    stream->passes = 1;
    if (!mismatches_plant(trial, buffer_at(stream->a, stream->bytes - sizeof(uint32_t))))
        return false;
    LAUNCH(trial, staged_read, stream, trial_u32(trial, "path"));
    return mismatches_expect_one(trial, stream->mismatches);
}

const struct probe shared_staging_probe = {
    .name = "shared.staging",
    .version = 1,
    .section = SECTION_SHARED,
    .order = 2080,
    .summary = "From global to shared memory: plain loads, cp.async and bulk copies",
    .method = "Each block brings one 16 KiB tile into shared memory, through registers, with "
              "cp.async or with one bulk (TMA) copy, and then checks it there. Bytes count once.",
    .reading = "Where the bars are level, the source is the bound, and not the path.",
    .figure = FIGURE_BARS,
    .parameters = {{"path", .help = "how a tile is copied",
                    .choices = CHOICES("plain", "async", "bulk")},
                   LEVEL_PARAMETER(.values = "l2,dram", .quick = "dram")},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_MEMORY,
    .findings = {{"shared.async_bandwidth", "DRAM to shared memory by cp.async",
                  .tolerance = TOLERANCE_LOOSE, .at = "path=async level=dram"},
                 {"shared.bulk_bandwidth", "DRAM to shared memory by bulk copies",
                  .tolerance = TOLERANCE_LOOSE, .at = "path=bulk level=dram"}},
    .not_on_cpu = {"a CPU has no local memory of its own to stage through", .unless_set = "level"},
    .sampling = {.sample_seconds = 700e-6},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
