#include "bench/probes/probes.h"
#include "harness/device/clock.h"
#include "harness/probe/selector.h"
#include "kernels/launches.h"

enum { WAY_GRAPH, WAY_QUEUED, WAY_STREAM, WAY_WAIT };

/* The kernels in one sample, by way: enough that the wait after a stream or a graph adds little. */
static const uint32_t batch_kernels[] = {
    [WAY_WAIT] = 16, [WAY_STREAM] = 128, [WAY_GRAPH] = 256, [WAY_QUEUED] = 128};
enum { COUNTED_KERNELS = 16, MOST_HEAD_STARTS = 6 };

struct batch {
    uint32_t kernels;
    struct buffer counter; /* none while the batch is timed */
    void *graph;
    double head_start_seconds;
};

PROBE_STATE(struct batch)

static bool prepare_batch(struct trial *trial, struct batch *batch)
{
    if (trial_value(trial, "way") != WAY_GRAPH)
        return true;
    if (!trial_needs(trial, CAPABILITY_GRAPHS))
        return false;
    LAUNCH(trial, empty_graph, batch->counter, batch->kernels, &batch->graph);
    if (batch->graph)
        trial_defer(trial, (graph_release_launcher *)trial_launcher(trial, "graph_release"),
                    batch->graph);
    return trial_wait(trial);
}

/* Leaves the wait for the last kernel to the caller. */
static bool launch_batch(struct trial *trial, const struct batch *batch)
{
    if (batch->graph) {
        LAUNCH(trial, graph_run, batch->graph);
        return true;
    }
    bool waits_for_each = trial_value(trial, "way") == WAY_WAIT;
    /* LAUNCH would look the launcher up each time, and that would be timed. */
    empty_launcher *launch = (empty_launcher *)trial_launcher(trial, "empty");
    for (uint32_t i = 1; launch && i <= batch->kernels; i++) {
        launch(trial->gpu, batch->counter);
        if (waits_for_each && i < batch->kernels && !trial_wait(trial))
            return false;
    }
    return launch != NULL;
}

/* A graph's first launch also uploads it, so that launch is not timed. */
static bool prepare(struct trial *trial)
{
    struct batch *batch = state_of(trial);
    batch->kernels = batch_kernels[trial_value(trial, "way")];
    batch->head_start_seconds = 6e-6 * batch->kernels;
    return (trial_value(trial, "way") != WAY_QUEUED ||
            trial_needs(trial, CAPABILITY_CYCLE_COUNTER)) &&
           prepare_batch(trial, batch) &&
           (!batch->graph || (launch_batch(trial, batch) && trial_wait(trial)));
}

/* The GPU is held up while the host queues. A sample counts only if the host was done in time. */
static bool sample_queued(struct trial *trial, struct batch *batch, struct sample *sample)
{
    for (int tries = 0; tries < MOST_HEAD_STARTS; tries++, batch->head_start_seconds *= 2) {
        double start = clock_seconds();
        trial->gpu->backend->start_timer(trial->gpu, batch->head_start_seconds);
        bool launched = launch_batch(trial, batch);
        double queueing_seconds = clock_seconds() - start;
        if (!launched || !trial_timer_stop(trial, sample))
            return false;
        if (queueing_seconds < batch->head_start_seconds) {
            batch->head_start_seconds = 1.5 * queueing_seconds;
            return true;
        }
    }
    return trial_skip(trial, "the host cannot queue kernels ahead of the GPU");
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct batch *batch = state_of(trial);
    sample->operations = batch->kernels;
    if (trial_value(trial, "way") == WAY_QUEUED)
        return sample_queued(trial, batch, sample);
    double start = clock_seconds();
    bool ran = launch_batch(trial, batch) && trial_wait(trial);
    sample->seconds = clock_seconds() - start;
    return ran;
}

static bool verify(struct trial *trial)
{
    uint32_t count = 0;
    struct batch counted = {COUNTED_KERNELS, trial_memory(trial, MEMORY_DEVICE, sizeof count)};
    return buffer_exists(counted.counter) &&
           trial_copy(trial, counted.counter, buffer_of_host(&count), sizeof count) &&
           prepare_batch(trial, &counted) && launch_batch(trial, &counted) &&
           trial_copy(trial, buffer_of_host(&count), counted.counter, sizeof count) &&
           trial_expect(trial, "the count of kernels that ran", count, COUNTED_KERNELS);
}

/* Version 1 timed the graph after the run's other probes. */
static void correct(const struct analysis *analysis)
{
    struct point *graph = (struct point *)selector_find(analysis->curves, "way=graph").point;
    if (analysis->curves->version < 2 && analysis->earlier->probe_count > 1 && graph &&
        !graph->reason)
        analysis_withdraw(graph, "earlier probes may have slowed the graph: run it again");
}

const struct probe launch_overhead_probe = {
    .name = "launch.overhead",
    .version = 2,
    .section = SECTION_TRANSFERS,
    .order = 9500,
    .summary = "The cost of launching a kernel",
    .method = "The host's clock times empty kernels of one thread: with a wait after each, 128 in "
              "one stream with a wait at the end, or a chain of 256 in a graph that is already "
              "built. The GPU's clock times 128 that the host queued while the GPU was held up. "
              "Those and the graph are timed before all other probes, since they get slower once "
              "the context has used many streams. Afterwards, kernels that count themselves are "
              "launched the same way.",
    .reading = "Each bar is the time for one kernel. The stream's bar is the host's cost of "
               "queueing it, and the queued bar is the GPU's cost of starting it.",
    .figure = FIGURE_BARS,
    .parameters = {{"way", .help = "how the kernels are launched",
                    .choices = CHOICES("graph", "queued", "stream", "wait")}},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings = {{"launch.wait_time", "Launching an empty kernel and waiting for it",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "way=wait"},
                 {"launch.stream_time", "Queueing an empty kernel, on the host",
                  "One host thread queues a kernel every {}. Shorter kernels leave the GPU idle: "
                  "fuse them, or put them in a graph.",
                  TOLERANCE_NOT_JUDGED, .at = "way=stream"},
                 {"launch.queued_time", "An empty kernel that is already queued",
                  "Once the host is ahead, a stream starts a kernel every {}.",
                  TOLERANCE_NOT_JUDGED, .at = "way=queued", .clock = PACED_BY_CHIP},
                 {"launch.graph_time", "An empty kernel in a graph",
                  "A graph starts at most one kernel every {}. A context that has used many "
                  "streams can be slower.",
                  TOLERANCE_NOT_JUDGED, .at = "way=graph"}},
    .sampling = {.precision = 0.05, .point_seconds = 2e-3, .spread = true, .points_at_start = 2},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
    .correct = correct,
};
