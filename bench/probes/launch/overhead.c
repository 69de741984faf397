#include "bench/probes/probes.h"
#include "harness/measure/clock.h"
#include "kernels/launches.h"

enum { WAY_WAIT, WAY_STREAM, WAY_GRAPH };

/* The kernels in one sample, by way: enough that the wait after a stream or a graph adds little. */
static const uint32_t batch_kernels[] = {[WAY_WAIT] = 16, [WAY_STREAM] = 128, [WAY_GRAPH] = 256};
enum { COUNTED_KERNELS = 16 };

struct batch {
    uint32_t kernels;
    struct buffer counter; /* none while the batch is timed */
    void *graph;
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

static bool run_batch(struct trial *trial, const struct batch *batch)
{
    if (batch->graph) {
        LAUNCH(trial, graph_run, batch->graph);
        return trial_wait(trial);
    }
    bool waits_for_each = trial_value(trial, "way") == WAY_WAIT;
    /* LAUNCH would look the launcher up each time, and that would be timed. */
    empty_launcher *launch = (empty_launcher *)trial_launcher(trial, "empty");
    for (uint32_t i = 1; launch && i <= batch->kernels; i++) {
        launch(trial->gpu, batch->counter);
        if ((waits_for_each || i == batch->kernels) && !trial_wait(trial))
            return false;
    }
    return launch != NULL;
}

static bool prepare(struct trial *trial)
{
    struct batch *batch = state_of(trial);
    batch->kernels = batch_kernels[trial_value(trial, "way")];
    return prepare_batch(trial, batch);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct batch *batch = state_of(trial);
    double start = clock_seconds();
    bool ran = run_batch(trial, batch);
    sample->seconds = clock_seconds() - start;
    sample->operations = batch->kernels;
    return ran;
}

static bool verify(struct trial *trial)
{
    uint32_t count = 0;
    struct batch counted = {COUNTED_KERNELS, trial_memory(trial, MEMORY_DEVICE, sizeof count)};
    return buffer_exists(counted.counter) &&
           trial_copy(trial, counted.counter, buffer_of_host(&count), sizeof count) &&
           prepare_batch(trial, &counted) && run_batch(trial, &counted) &&
           trial_copy(trial, buffer_of_host(&count), counted.counter, sizeof count) &&
           trial_expect(trial, "the count of kernels that ran", count, COUNTED_KERNELS);
}

const struct probe launch_overhead_probe = {
    .name = "launch.overhead",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9500,
    .summary = "The cost of launching a kernel",
    .method = "The host's clock times empty kernels of one thread: with a wait after each, 128 in "
              "one stream with a wait at the end, or a chain of 256 in a graph that is already "
              "built. Afterwards, kernels that count themselves are launched the same way.",
    .reading = "Each bar is the time for one kernel. A kernel that is shorter than the stream's "
               "bar leaves the GPU idle: fuse it with others, or put them in a graph.",
    .figure = FIGURE_BARS,
    .parameters = {{"way", .help = "how the kernels are launched",
                    .choices = CHOICES("wait", "stream", "graph")}},
    .metrics = {&metric_time},
    .clock = PACED_BY_HOST,
    .findings = {{"launch.wait_time", "Launching an empty kernel and waiting for it",
                  "Launching a kernel and waiting for it takes at least {}.", TOLERANCE_NOT_JUDGED,
                  .at = "way=wait"},
                 {"launch.stream_time", "An empty kernel in a stream",
                  "A stream starts at most one kernel every {}, so fuse kernels that are shorter.",
                  TOLERANCE_NOT_JUDGED, .at = "way=stream"},
                 {"launch.graph_time", "An empty kernel in a graph",
                  "A graph starts at most one kernel every {}.", TOLERANCE_NOT_JUDGED,
                  .at = "way=graph"}},
    .sampling = {.precision = 0.05, .point_seconds = 2e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
