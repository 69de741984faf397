#include "bench/probes/probes.h"
#include "bench/workloads/transfer/marked_copy.h"
#include "bench/workloads/transfer/staging_ring.h"
#include "harness/probe/selector.h"
#include "reports/base/units.h"

/* With few threads, staging is slow, so a sample stages only a part of the buffer. Equal parts go
 * round it, which keeps them out of the CPU's caches. */
enum { SAMPLE_BYTES_PER_THREAD = 22 << 20 };

struct state {
    struct marked_copy copy;
    struct staging_ring ring;
    size_t sent_bytes; /* by all samples together */
    uint32_t last_stores;
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    return staging_ring_prepare(trial, &state->ring, trial_value(trial, "ring"),
                                trial_value(trial, "chunk"), trial_u32(trial, "threads")) &&
           marked_copy_prepare(trial, &state->copy, H2D, MEMORY_PAGEABLE,
                               trial_value(trial, "size"));
}

static size_t part_bytes(const struct trial *trial, size_t whole_bytes)
{
    size_t most_bytes =
        trial_value(trial, "threads") * SAMPLE_BYTES_PER_THREAD / (1 + trial->is_tuning);
    size_t parts = (whole_bytes + most_bytes - 1) / most_bytes;
    return round_down(whole_bytes / parts + 4 * KIB, 4 * KIB);
}

static bool send_part(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    uint32_t threads = trial_u32(trial, "threads");
    size_t offset = state->sent_bytes % state->copy.bytes;
    struct staged_copy part = {
        .to = buffer_at(state->copy.to, offset),
        .from = buffer_at(state->copy.from, offset),
        .bytes = smaller(part_bytes(trial, state->copy.bytes), state->copy.bytes - offset),
        .threads = threads,
        .stores = trial_u32(trial, "stores")};
    state->sent_bytes += part.bytes;
    state->last_stores = part.stores;
    return staging_ring_sample(trial, &state->ring, part, sample);
}

/* Uncached stores drive the ring out of the CPU's caches, which slows the cached stores that
 * follow. So when the search changes the stores, it first sends a part that does not count. */
static bool sample(struct trial *trial, struct sample *sample)
{
    bool changed = trial->is_tuning && trial_u32(trial, "stores") != state_of(trial)->last_stores;
    return (!changed || send_part(trial, &(struct sample){0})) && send_part(trial, sample);
}

/* Few threads send only a part of the buffer, so only the marks in that part are checked. */
static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    struct marked_copy sent = state->copy;
    size_t pitch_bytes = sent.marks_to.pitch_bytes;
    size_t first_mark_end = sent.bytes - (sent.mark_count - 1) * pitch_bytes;
    while (state->sent_bytes < first_mark_end)
        if (!send_part(trial, &(struct sample){0}))
            return false;
    sent.mark_count =
        smaller(sent.mark_count, (state->sent_bytes - first_mark_end) / pitch_bytes + 1);
    return marked_copy_verify(trial, &sent);
}

static struct estimate seconds_per_byte(struct estimate bandwidth)
{
    return estimate_ratio(estimate_exact(1, bandwidth.samples), bandwidth);
}

/* The time to pin grows with the size, so the ring's is scaled from that of a smaller buffer. */
static struct finding_value payback(const struct analysis *analysis, const char *at)
{
    struct finding_value pinning =
        analysis_earlier_point(analysis, &transfer_pinning_probe, "pinning=allocated size=4M");
    struct finding_value pageable = analysis_earlier(analysis, "pageable.h2d_bandwidth");
    struct finding_value staged = analysis_point(analysis, at);
    if (staged.reason || pageable.reason || pinning.reason)
        return staged.reason ? staged : pageable.reason ? pageable : pinning;
    struct estimate saved =
        estimate_difference(seconds_per_byte(pageable.estimate), seconds_per_byte(staged.estimate));
    if (!(saved.low > 0))
        return finding_value_unknown("staged copies are no faster here");
    double ring_bytes = fact_number(selector_find(analysis->curves, at).series->params, "ring");
    if (isnan(ring_bytes))
        return finding_value_unknown("the ring's size was not recorded");
    struct estimate ring_seconds = estimate_ratio(
        pinning.estimate, estimate_exact(4 * MIB / ring_bytes, pinning.estimate.samples));
    struct finding_value bytes = finding_value_of(estimate_ratio(ring_seconds, saved));
    bytes.remark = pool_printf(analysis->pool, "pinning the ring takes %s",
                               units_format(ring_seconds.value, "s").text);
    return bytes;
}

const struct probe transfer_staged_probe = {
    .name = "transfer.staged",
    .version = 2,
    .section = SECTION_TRANSFERS,
    .order = 9040,
    .summary = "Pageable data, staged through pinned buffers by several threads",
    .method = "Threads copy chunks of a pageable buffer into a pinned ring, and another thread "
              "sends all the chunks that are ready as one copy. A short search picks stores that "
              "go through the CPU's caches or past them. The host's clock runs from when the "
              "threads stand ready, as a pool's would, to the last byte's arrival. A sample sends "
              "up to 22 MiB of the buffer for each thread.",
    .reading = "One thread is bound by its own copying, as the driver is. Several approach the "
               "pinned bandwidth with no need to pin the data, as far as their own traffic in the "
               "host's memory lets the link run.",
    .parameters = {{"threads", "count", "host threads", .scale = SCALE_LOG, .title = "Host threads",
                    .values = "1,4,8,12", .quick = "12", .thorough = "1..32:2", .min = 1,
                    .max = STAGING_MAX_THREADS},
                   SIZE_PARAMETER(.help = "bytes in the buffer", .values = "256M",
                                  .min = MARK_BYTES),
                   BYTES_PARAMETER("chunk", .help = "bytes that a thread copies at a time",
                                   .values = "128K", .min = 4096, .max = 1024 * MIB, .grain = 4096),
                   BYTES_PARAMETER(
                       "ring",
                       .help = "pinned bytes, or two chunks for each thread if that is more",
                       .values = "32M", .min = 4096, .max = 1024 * MIB),
                   {"stores", .help = "how the threads write the ring", .role = ROLE_TUNED,
                    .choices = CHOICES("uncached", "cached")}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings =
        {{"staged.h2d_bandwidth", "Pageable to device, staged by 12 threads",
          "Twelve threads that stage pageable data through a ring that is already pinned reach {}.",
          TOLERANCE_NOT_JUDGED, .at = "threads=12", .level = IN_HOST_STAGED,
          .role = FINDING_READ_BANDWIDTH},
         {"staged.payback_bytes", "Bytes after which staging repays its ring",
          "Staging repays the pinning of its ring only after {}. Copy less than that straight from "
          "pageable memory.",
          TOLERANCE_NOT_JUDGED, .at = "threads=12", .derive = payback, .unit = "B",
          .better = BETTER_LOWER, .source = SOURCE_INFERRED}},
    .needs = &transfer_pinning_probe,
    .capabilities = CAPABILITY_QUEUES | CAPABILITY_ROW_COPIES,
    .not_on_cpu = {"a CPU has no link to stage copies for", .unless_set = "threads"},
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
