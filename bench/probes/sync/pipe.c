#include "bench/probes/probes.h"
#include "kernels/sync.h"

static bool sample(struct trial *trial, struct sample *sample)
{
    uint32_t bytes = trial_u32(trial, "message");
    struct grid grid = trial_grid(trial, 1, 2 * WARP_LANES);
    launch_pipe(grid, bytes, trial_u32(trial, "slots"));
    uint64_t rounds = grid_rounds(grid);
    sample->operations = grid.iterations;
    sample->bytes = sample->operations * bytes;
    return trial_collect(trial, grid, (uint32_t)(rounds * (rounds + 1) / 2) * (bytes / 4), sample);
}

const struct probe sync_pipe_probe = {
    .name = "sync.pipe",
    .version = 2,
    .summary = "A pipe from one warp to another",
    .method = "A producer warp writes messages into one or two slots in shared memory, and a "
              "consumer warp reads them, with a barrier at each hand-over. With one slot, a "
              "message costs a whole round trip.",
    .reading = "One slot gives the latency of a hand-over. Two let both warps work at once, which "
               "gives the throughput.",
    .parameters = {BYTES_PARAMETER("message", .help = "bytes in a message", .title = "Message size",
                                   .values = "512..8K", .quick = "512,8K", .min = 512,
                                   .max = PIPE_MAX_BYTES, .power_of_two = true),
                   {"slots", "count", "messages that the ring holds", .values = "1,2", .min = 1,
                    .max = PIPE_MAX_SLOTS}},
    .metrics = {&metric_message_cost, &metric_per_clock},
    .findings = {{"sync.pipe_latency", "Pipe between warps, round trip",
                  "Handing 512 bytes to another warp and getting the slot back takes {}.",
                  TOLERANCE_LOOSE, .at = "message=512 slots=1"},
                 {"sync.pipe_throughput", "Pipe between warps, throughput",
                  .tolerance = TOLERANCE_LOOSE, .at = "message=8K slots=2 metric=throughput"}},
    .sampling = {.sample_seconds = 100e-6},
    .sample = sample,
};
