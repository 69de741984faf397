#include "bench/workloads/pinning.h"
#include "bench/workloads/marked_copy.h"
#include "harness/measure/clock.h"

PROBE_STATE(struct pinned)

static bool prepare(struct trial *trial)
{
    struct pinned *pinned = state_of(trial);
    *pinned = (struct pinned){.pinning = trial_u32(trial, "pinning"),
                              .bytes = trial_value(trial, "size")};
    pinned->memory = trial_memory(trial, MEMORY_PAGEABLE, pinned->bytes);
    return buffer_exists(pinned->memory);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct pinned *pinned = state_of(trial);
    double start = clock_seconds();
    if (!pinned_acquire(trial, pinned))
        return false;
    bool is_pinned = pinned_is_pinned(trial->gpu, pinned);
    pinned_release(trial->gpu, pinned);
    sample->seconds = clock_seconds() - start;
    sample->operations = 1;
    return trial_expect(trial, "whether the memory is pinned", is_pinned, true);
}

static struct finding_value copy_time(const struct analysis *analysis, const char *memory)
{
    return analysis_earlier_point(
        analysis, &transfer_host_probe,
        pool_printf(analysis->pool, "memory=%s direction=h2d size=4M metric=time", memory));
}

static struct finding_value payback(const struct analysis *analysis, const char *at)
{
    struct finding_value pageable = copy_time(analysis, "pageable");
    struct finding_value pinned = copy_time(analysis, "pinned");
    if (pageable.reason || pinned.reason)
        return pageable.reason ? pageable : pinned;
    struct estimate saved = {pageable.estimate.value - pinned.estimate.value,
                             pageable.estimate.low - pinned.estimate.high,
                             pageable.estimate.high - pinned.estimate.low, pinned.estimate.samples};
    if (!(saved.low > 0))
        return finding_value_unknown("pinned copies of this size are no faster here");
    struct finding_value copies =
        finding_value_ratio(analysis_point(analysis, at), finding_value_of(saved));
    struct estimate *whole = &copies.estimate;
    *whole =
        (struct estimate){ceil(whole->value), ceil(whole->low), ceil(whole->high), whole->samples};
    return copies;
}

const struct probe transfer_pinning_probe = {
    .name = "transfer.pinning",
    .version = 2,
    .section = SECTION_TRANSFERS,
    .order = 9030,
    .summary = "The cost of pinning",
    .method = "Host memory is pinned and released again, on the host's clock. Pinning pays after "
              "as many copies as it takes for their savings, as transfer.host times them at the "
              "same size, "
              "to add up to that time.",
    .reading = "Set these times against a copy of the same size. Small allocations look free "
               "where the driver keeps pinned blocks at hand.",
    .parameters = {SIZE_PARAMETER(.help = "bytes that are pinned", .title = "Buffer size",
                                  .values = "64K,256K,1M,4M", .quick = "4M", .thorough = "4K..64M",
                                  .min = 1),
                   PINNING_PARAMETER(.values = "allocated,registered", .quick = "registered")},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings =
        {{"pinned.payback_copies", "Copies after which registering pays",
          "Registering a 4 MiB buffer pays for itself with copy number {} from it to the device.",
          TOLERANCE_NOT_JUDGED, "pinning=registered size=4M", .derive = payback, .unit = "count",
          .better = BETTER_LOWER, .source = SOURCE_INFERRED}},
    .needs = &transfer_host_probe,
    .capabilities = CAPABILITY_PINNING,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
};
