#include "bench/probes/probes.h"
#include "kernels/sync.h"

static bool prepare(struct trial *trial)
{
    /* Each byte is written to shared memory and read from it. */
    trial_set_limit_per_cycle(trial, trial->device->l1_bytes_per_cycle / 2.0);
    return true;
}

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t bytes = trial_u32(trial, "message");
    uint32_t pipes = trial_u32(trial, "pipes");
    /* Blocks gather on one SM only once every SM has some. */
    uint32_t blocks = pipes == 1 ? 1 : pipes * trial->device->sm_count;
    if (blocks > MAX_TIMED_BLOCKS)
        return trial_skip(trial, "at most %d pipes can be timed at once", MAX_TIMED_BLOCKS);
    struct grid grid = trial_grid(trial, blocks, 2 * trial->device->warp_lanes);
    LAUNCH(trial, pipe, grid, bytes, trial_u32(trial, "slots"));
    uint64_t rounds = grid_rounds(grid);
    sample->operations = (double)grid.iterations * blocks;
    sample->bytes = sample->operations * bytes;
    return trial_collect(trial, grid, (uint32_t)(rounds * (rounds + 1) / 2) * (bytes / 4) * blocks,
                         sample);
}

static struct finding_value throughput(const struct analysis *analysis, const char *at)
{
    if (analysis->curves->version < 3)
        return finding_value_unknown(
            "it was measured with one pipe, whose two warps are the bound");
    return analysis_point(analysis, at);
}

const struct probe sync_pipe_probe = {
    .name = "sync.pipe",
    .version = 3,
    .section = SECTION_SYNC,
    .order = 8030,
    .summary = "Pipes from one warp to another",
    .method = "A producer warp writes messages into one or two slots in shared memory, and a "
              "consumer warp reads them, with a barrier at each hand-over. With one slot, a "
              "message costs a whole round trip. Several pipes on an SM are a block each.",
    .reading = "One pipe with one slot gives the latency of a hand-over. One pair of warps cannot "
               "keep shared memory busy; several pipes can, and each byte passes through it twice.",
    .parameters = {BYTES_PARAMETER("message", .help = "bytes in a message", .title = "Message size",
                                   .values = "512..8K", .quick = "512,4K", .cpu = "512", .min = 512,
                                   .max = PIPE_MAX_BYTES, .power_of_two = true),
                   {"slots", "count", "messages that the ring holds", .values = "1,2", .min = 1,
                    .max = PIPE_MAX_SLOTS},
                   {"pipes", "count", "pipes on an SM", .values = "1,16", .min = 1, .max = 16}},
    .metrics = {&metric_message_cost, &metric_per_clock},
    .clock = PACED_BY_SM,
    .findings = {{"sync.pipe_latency", "Pipe between warps, round trip",
                  .tolerance = TOLERANCE_LOOSE, .at = "message=512 slots=1 pipes=1",
                  .derive = analysis_point,
                  .not_on_cpu = "a CPU runs both ends of the pipe on one core, in turn",
                  .unit = "cycles", .better = BETTER_LOWER, .role = FINDING_LATENCY},
                 {"sync.pipe_throughput", "Pipes between warps, an SM's throughput",
                  .tolerance = TOLERANCE_LOOSE,
                  .at = "message=4K slots=2 pipes=16 metric=throughput", .derive = throughput,
                  .unit = "B/cycle/SM"}},
    /* A round trip differs by a whole cycle from launch to launch, which no more samples settle. */
    .sampling = {.sample_seconds = 100e-6, .precision = 0.01},
    .prepare = prepare,
    .sample = sample,
};
