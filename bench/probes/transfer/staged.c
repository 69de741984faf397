#include "bench/workloads/marked_copy.h"
#include "bench/workloads/on_cpu.h"
#include "bench/workloads/staging_ring.h"

/* A few threads are slow, so a sample of theirs stages only a part of the buffer. Equal parts go
 * round it, which keeps them out of the CPU's caches. */
enum { SAMPLE_BYTES_PER_THREAD = 22 << 20 };

struct state {
    struct marked_copy copy;
    struct staging_ring ring;
    size_t sent_bytes; /* by all samples together */
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    return asked_for_on_cpu(trial, "threads", "a CPU has no link to stage copies for") &&
           staging_ring_prepare(trial, &state->ring, trial_value(trial, "ring"),
                                trial_value(trial, "chunk"), trial_u32(trial, "threads")) &&
           marked_copy_prepare(trial, &state->copy, H2D, MEMORY_PAGEABLE,
                               trial_value(trial, "size"));
}

static size_t part_bytes(size_t whole_bytes, uint32_t threads)
{
    size_t most_bytes = (size_t)threads * SAMPLE_BYTES_PER_THREAD;
    size_t parts = (whole_bytes + most_bytes - 1) / most_bytes;
    return round_down(whole_bytes / parts + 4 * KIB, 4 * KIB);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = state_of(trial);
    uint32_t threads = trial_u32(trial, "threads");
    size_t offset = state->sent_bytes % state->copy.bytes;
    struct staged_copy part = {
        .to = buffer_at(state->copy.to, offset),
        .from = buffer_at(state->copy.from, offset),
        .bytes = smaller(part_bytes(state->copy.bytes, threads), state->copy.bytes - offset),
        .threads = threads,
        .stores = trial_u32(trial, "stores")};
    state->sent_bytes += part.bytes;
    return staging_ring_sample(trial, &state->ring, part, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    while (state->sent_bytes < state->copy.bytes)
        if (!sample(trial, &(struct sample){0}))
            return false;
    return marked_copy_verify(trial, &state->copy);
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
                    .values = "1,2,4,8,12", .quick = "12", .thorough = "1..32:2", .min = 1,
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
    .findings = {{"staged.h2d_bandwidth", "Pageable to device, staged by 12 threads",
                  "Twelve threads that stage pageable data through small pinned buffers reach {}.",
                  TOLERANCE_NOT_JUDGED, .at = "threads=12", .level = IN_HOST_STAGED,
                  .role = FINDING_READ_BANDWIDTH}},
    .capabilities = CAPABILITY_QUEUES | CAPABILITY_ROW_COPIES,
    .sampling = HOST_SAMPLING,
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
