#include "bench/workloads/marked_copy.h"
#include "bench/workloads/stream.h"

enum { COPY, KERNEL, SERIAL, OVERLAPPED };

struct state {
    struct marked_copy copying;
    struct stream kernel;
    void *copy_stream; /* NULL: the kernel's own */
};

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    size_t bytes = trial_value(trial, "size");
    if (!marked_copy_prepare(trial, &state->copying, H2D, MEMORY_PINNED, bytes) ||
        !stream_prepare(trial, &state->kernel, STREAM_READ, device_dram_footprint(trial->device),
                        MEMORY_DEVICE))
        return false;
    /* DRAM is some tens of times faster than a link, so this makes the two about equally long. */
    double passes = ceil(48.0 * (double)bytes / (double)state->kernel.bytes);
    state->kernel.passes = (uint32_t)fmin(passes, STREAM_MAX_PASSES);
    return (trial_value(trial, "work") != OVERLAPPED || queue_create(trial, &state->copy_stream)) &&
           trial_wait(trial);
}

static void queue(struct trial *trial)
{
    const struct state *state = trial->state;
    if (trial_value(trial, "work") != KERNEL)
        queue_copy(state->copy_stream, state->copying.to, state->copying.from,
                   state->copying.bytes);
    if (trial_value(trial, "work") != COPY)
        launch_stream(&state->kernel);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_host(trial, queue, 0, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = trial->state;
    return (trial_value(trial, "work") == KERNEL || marked_copy_verify(trial, &state->copying)) &&
           stream_verify(trial, &state->kernel);
}

const struct probe transfer_overlap_probe = {
    .name = "transfer.overlap",
    .version = 1,
    .summary = "A copy overlapped with a kernel",
    .method = "A pinned copy to the device and a kernel that streams from DRAM: each alone, both "
              "in one stream, and both in two. On the host's clock.",
    .reading = "In one stream the times add up. In two, the shorter hides behind the longer.",
    .figure = FIGURE_BARS,
    .parameters = {{"work", .help = "what runs, and how",
                    .choices = CHOICES("copy", "kernel", "serial", "overlapped"),
                    .quick = "serial,overlapped"},
                   SIZE_PARAMETER(.help = "bytes in the copy", .values = "32M", .min = MARK_BYTES)},
    .metrics = {&metric_time},
    .findings = {{"transfer.overlap_gain", "Overlapping a copy and a kernel, speed-up",
                  "A second stream lets a copy and a kernel of like length finish {} as fast.",
                  TOLERANCE_NOT_JUDGED, "work=serial", "work=overlapped"}},
    .sampling = {.precision = 0.01},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
