#include "bench/support/circling.h"
#include "bench/support/streaming.h"

struct state {
    struct circling circling; /* for small working sets */
    struct stream stream;     /* for large ones */
};

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    enum stream_op op = trial_u32(trial, "op");
    size_t bytes = trial_value(trial, "size");
    if (bytes > trial->device->shared_bytes_per_sm)
        return streaming_prepare(trial, &state->stream, op, bytes, MEMORY_DEVICE);

    state->circling = circling_for(trial, op == STREAM_READ ? LEVEL_L1 : LEVEL_L2);
    struct circuit *circuit = &state->circling.circuit;
    if (op == STREAM_WRITE)
        circuit->access = CIRCUIT_STORE;
    while (circuit->vectors > 1 && bytes % circuit_chunk_bytes(circuit->vectors))
        circuit->vectors /= 2;
    return circling_prepare(trial, &state->circling, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    return state->stream.bytes ? streaming_sample(trial, &state->stream, sample)
                               : circling_sample(trial, sample);
}

static bool verify(struct trial *trial)
{
    struct state *state = trial->state;
    return state->stream.bytes ? streaming_verify(trial, &state->stream) : circling_verify(trial);
}

const struct probe global_bandwidth_probe = {
    .name = "global.bandwidth",
    .version = 1,
    .summary = "Bandwidth against working set",
    .method = "While the working set fits an SM's storage, every SM reads all of it through L1, or "
              "all write it between them. Above that, each block takes one tile in launch order, "
              "past L1, so that no block runs ahead of the others.",
    .reading =
        "Reads step down from L1 to L2 to DRAM. Just past L1 they still beat L2, because the chip "
        "merges loads of one line from neighbouring SMs. Writes go to L2: those to the tiniest "
        "sets are merged on the way, and those to small ones queue on a few slices.",
    .parameters = {SIZE_PARAMETER(.help = "the working set", .title = "Working set",
                                  .values = "1K..64K,64K..256M:2,512M,1G",
                                  .quick = "4K,64K,1M,16M,64M,512M", .thorough = "1K,2K..4G:4",
                                  .min = 512),
                   STREAM_OP_PARAMETER("read", "write")},
    .metrics = {&metric_bandwidth},
    .pace = {.sample_seconds = 250e-6, .precision = 0.01},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
