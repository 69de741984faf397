#include "bench/cuda/pinning.h"
#include "bench/workloads/marked_copy.h"
#include "harness/measure/clock.h"

#define PAYBACK_BYTES (4 * MIB)

static bool prepare(struct trial *trial)
{
    struct pinned *pinned = trial->state;
    *pinned = (struct pinned){.pinning = trial_u32(trial, "pinning"),
                              .bytes = trial_value(trial, "size")};
    pinned->memory = trial_memory(trial, MEMORY_PAGEABLE, pinned->bytes);
    return pinned->memory != NULL;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct pinned *pinned = trial->state;
    double start = clock_seconds();
    if (!pinned_acquire(trial, pinned))
        return false;
    bool is_pinned = pinned_is_pinned(pinned);
    pinned_release(pinned);
    sample->seconds = clock_seconds() - start;
    sample->operations = 1;
    return trial_expect(trial, "whether the memory is pinned", is_pinned, true);
}

static struct finding_value payback(const struct analysis *analysis, const char *at)
{
    struct finding_value pageable = analysis_earlier(analysis, "pageable.h2d_bandwidth");
    struct finding_value gain = analysis_earlier(analysis, "pinned.gain");
    if (pageable.reason || gain.reason)
        return pageable.reason ? pageable : gain;
    if (gain.estimate.low <= 1)
        return finding_value_unknown("pinned copies are no faster here");
    double bytes = (double)PAYBACK_BYTES;
    struct estimate saved = {bytes / pageable.estimate.value * (1 - 1 / gain.estimate.value),
                             bytes / pageable.estimate.high * (1 - 1 / gain.estimate.low),
                             bytes / pageable.estimate.low * (1 - 1 / gain.estimate.high),
                             gain.estimate.samples};
    return finding_value_ratio(analysis_point(analysis, at), finding_value_of(saved));
}

const struct probe transfer_pinning_probe = {
    .name = "transfer.pinning",
    .version = 1,
    .summary = "The cost of pinning",
    .method = "Host memory is pinned and released again, on the host's clock. Pinning pays after "
              "as many copies as it takes for their savings, at the bandwidths of transfer.host, "
              "to add up to that time.",
    .reading = "Set these times against a copy of the same size. Small allocations look free "
               "because the driver keeps pinned blocks at hand.",
    .parameters = {SIZE_PARAMETER(.help = "bytes that are pinned", .title = "Buffer size",
                                  .values = "64K,1M,4M,16M", .quick = "4M", .thorough = "4K..64M",
                                  .min = 1),
                   PINNING_PARAMETER(.values = "allocated,registered", .quick = "registered")},
    .metrics = {&metric_time},
    .findings = {{"pinned.payback_copies", "Copies after which registering pays",
                  "Registering a 4 MiB buffer pays for itself after {} to the device.",
                  TOLERANCE_NOT_JUDGED, "pinning=registered size=4M", .derive = payback,
                  .unit = "copies", .better = BETTER_LOWER, .source = SOURCE_INFERRED}},
    .needs = &transfer_host_probe,
    .sampling = HOST_PACE,
    .state_bytes = sizeof(struct pinned),
    .prepare = prepare,
    .sample = sample,
};
