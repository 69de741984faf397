#include "bench/probes/probes.h"
#include "bench/workloads/transfer/marked_copy.h"

PROBE_STATE(struct marked_copy)

enum { PAGEABLE, PINNED };

/* The findings of a quick run need the dense curves only towards the device. For pinned copies from
 * it, they have transfer.pinned. */
static uint64_t adjust(struct trial *trial, uint64_t bytes)
{
    if (!trial_is_quick(trial) || trial_value(trial, "direction") == H2D)
        return bytes;
    bool is_kept = bytes == KIB || bytes == MIB ||
                   (bytes == 64 * MIB && trial_value(trial, "memory") == PAGEABLE);
    return is_kept ? bytes : 0;
}

static bool prepare(struct trial *trial)
{
    enum memory host = trial_value(trial, "memory") == PINNED ? MEMORY_PINNED : MEMORY_PAGEABLE;
    return marked_copy_prepare(trial, state_of(trial), trial_u32(trial, "direction"), host,
                               trial_value(trial, "size"));
}

static void queue(struct trial *trial)
{
    marked_copy_queue(trial, NULL, state_of(trial));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_host(trial, queue, trial_value(trial, "size"), sample);
}

static bool verify(struct trial *trial)
{
    return marked_copy_verify(trial, state_of(trial));
}

static struct finding_value half_peak_size(const struct analysis *analysis, const char *at)
{
    struct curve curve = analysis_curve(analysis, at);
    struct inference size = curve_reaches(curve, curve_max(curve) / 2);
    /* A copy of 16 times that size is within 6% of the peak. */
    if (!size.reason && curve.x[curve.count - 1] < 16 * size.estimate.value)
        return finding_value_unknown("the sweep ends before the bandwidth peaks");
    return finding_value_inferred(size);
}

static void annotate(const struct analysis *analysis)
{
    analysis_mark_series(analysis, "memory=pageable direction=h2d", "pageable: half peak",
                         half_peak_size(analysis, "memory=pageable direction=h2d").estimate.value,
                         NAN);
    analysis_mark_series(analysis, "memory=pinned direction=h2d", "pinned: half peak",
                         half_peak_size(analysis, "memory=pinned direction=h2d").estimate.value,
                         NAN);
}

#define HALF_PEAK_FINDING(...)                                                                 \
    {                                                                                          \
        __VA_ARGS__, .tolerance = TOLERANCE_NOT_JUDGED, .derive = half_peak_size, .unit = "B", \
                     .better = BETTER_LOWER, .source = SOURCE_INFERRED, .bracket = true        \
    }

const struct probe transfer_host_probe = {
    .name = "transfer.host",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9010,
    .leads = true,
    .summary = "Pageable against pinned transfers",
    .method =
        "One copy and the wait for it, on the host's clock, with the host's pages already touched. "
        "Every sample uses the same buffer, so the CPU's caches may hold some or all of it.",
    .reading =
        "Small copies cost a fixed time. Over a link, large ones reach its rate only from pinned "
        "memory, since the driver must stage pageable data. The half-peak sizes are those "
        "of copies to the device.",
    .parameters = {SIZE_PARAMETER(.help = "bytes in the copy", .title = "Copy size",
                                  .values = "4..16M,64M", .quick = "4,1K,16K..4M,64M",
                                  .thorough = "4..256M:2", .min = MARK_BYTES),
                   {"memory", .help = "the kind of host memory",
                    .choices = CHOICES("pageable", "pinned")},
                   DIRECTION_PARAMETER("h2d", "d2h")},
    .metrics = {&metric_bandwidth, &metric_time},
    .clock = PACED_BY_HOST,
    .findings =
        {{"pageable.h2d_bandwidth", "Pageable to device", .tolerance = TOLERANCE_NOT_JUDGED,
          .at = "memory=pageable direction=h2d size=64M", .level = IN_HOST_PAGEABLE,
          .role = FINDING_READ_BANDWIDTH},
         {"pageable.d2h_bandwidth", "Pageable from device", .tolerance = TOLERANCE_NOT_JUDGED,
          .at = "memory=pageable direction=d2h size=64M", .level = IN_HOST_PAGEABLE,
          .role = FINDING_WRITE_BANDWIDTH},
         {"pinned.gain", "Pinned against pageable, speed-up",
          "A large copy to the device is {} as fast from pinned memory as from pageable memory.",
          TOLERANCE_NOT_JUDGED, "memory=pinned direction=h2d size=64M",
          "memory=pageable direction=h2d size=64M"},
         {"pinned.copy_time", "Smallest pinned copy, with its wait",
          "Even a 4-byte copy from pinned memory takes {}, so batch small copies.",
          TOLERANCE_NOT_JUDGED, .at = "memory=pinned direction=h2d size=4 metric=time"},
         HALF_PEAK_FINDING("pinned.half_peak_size", "Pinned copy that reaches half the peak",
                           "A pinned copy needs {} to reach half its peak bandwidth.",
                           .at = "memory=pinned direction=h2d"),
         HALF_PEAK_FINDING("pageable.half_peak_size", "Pageable copy that reaches half the peak",
                           .at = "memory=pageable direction=h2d")},
    .capabilities = CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .adjust = adjust,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .annotate = annotate,
};
