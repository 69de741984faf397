#include "bench/probes/probes.h"
#include "bench/workloads/global/stream.h"
#include "bench/workloads/transfer/marked_copy.h"

enum { COPY, KERNEL, SERIAL, OVERLAPPED };

struct state {
    struct marked_copy copy;
    struct stream kernel;
    void *copy_queue; /* NULL for the default queue, which the kernel uses */
};

PROBE_STATE(struct state)

/* Gives the kernel as much to read as takes it `seconds`. */
static bool fit_kernel(struct trial *trial, struct stream *kernel, double seconds)
{
    struct sample pass = {0};
    trial->iterations = 1;
    for (int i = 0; i < 2; i++)
        if (!stream_sample(trial, kernel, &pass))
            return false;
    double passes = seconds / pass.seconds * pass.bytes / (double)kernel->bytes;
    kernel->passes = (uint32_t)fmin(ceil(passes), STREAM_MAX_PASSES);
    double share = fmin(passes / kernel->passes, 1);
    kernel->bytes =
        (size_t)ceil(share * (double)kernel->bytes / STREAM_TILE_BYTES) * STREAM_TILE_BYTES;
    return true;
}

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    size_t bytes = trial_value(trial, "size");
    double copy_bandwidth;
    if (!trial_finding(trial, "pinned.h2d_bandwidth", &copy_bandwidth) ||
        !marked_copy_prepare(trial, &state->copy, H2D, MEMORY_PINNED, bytes) ||
        !stream_prepare(trial, &state->kernel, STREAM_READ, device_dram_footprint(trial->device),
                        MEMORY_DEVICE) ||
        !fit_kernel(trial, &state->kernel, (double)bytes / copy_bandwidth))
        return false;
    return (trial_value(trial, "work") != OVERLAPPED || queue_create(trial, &state->copy_queue)) &&
           trial_wait(trial);
}

static void queue(struct trial *trial)
{
    const struct state *state = state_of(trial);
    if (trial_value(trial, "work") != KERNEL)
        marked_copy_queue(trial, state->copy_queue, &state->copy);
    if (trial_value(trial, "work") != COPY)
        stream_launch(trial, &state->kernel);
    /* The default queue is waited for first, since a driver may start its work only then. */
    if (state->copy_queue && trial_wait(trial))
        queue_finish(trial, state->copy_queue);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_host(trial, queue, 0, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    return (trial_value(trial, "work") == KERNEL || marked_copy_verify(trial, &state->copy)) &&
           stream_verify(trial, &state->kernel);
}

const struct probe transfer_overlap_probe = {
    .name = "transfer.overlap",
    .version = 2,
    .oldest_usable_version = 2,
    .section = SECTION_TRANSFERS,
    .order = 9080,
    .summary = "A copy overlapped with a kernel",
    .method = "A pinned copy to the device and a kernel that streams from DRAM for as long: each "
              "alone, both "
              "in one queue (a CUDA stream), and both in two. On the host's clock.",
    .reading = "In one queue the times add up. In two, the shorter can hide behind the longer.",
    .figure = FIGURE_BARS,
    .parameters = {{"work", .help = "what runs, and how",
                    .choices = CHOICES("copy", "kernel", "serial", "overlapped"),
                    .quick = "serial,overlapped"},
                   SIZE_PARAMETER(.help = "bytes in the copy", .values = "32M", .min = MARK_BYTES)},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings = {{"transfer.overlap_gain", "Overlapping a copy and a kernel, speed-up",
                  "A copy and a kernel of equal length finish {} as fast in two queues (CUDA "
                  "streams) as in one.",
                  TOLERANCE_NOT_JUDGED, "work=serial", "work=overlapped"}},
    .needs = &transfer_pinned_probe,
    .capabilities = CAPABILITY_QUEUES | CAPABILITY_ROW_COPIES,
    .not_on_cpu = {"a CPU has no copy engine to work beside its cores", .unless_set = "size"},
    .sampling = {.precision = 0.01},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
