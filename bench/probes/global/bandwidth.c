#include "bench/workloads/resident_loop.h"
#include "bench/workloads/stream.h"

struct state {
    struct resident_loop loop; /* for small working sets */
    struct stream stream;      /* for large ones */
};

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    enum stream_op op = trial_u32(trial, "op");
    size_t bytes = trial_value(trial, "size");
    if (bytes > trial->device->shared_bytes_per_sm)
        return stream_prepare(trial, &state->stream, op, bytes, MEMORY_DEVICE);

    state->loop = resident_loop_for(trial, op == STREAM_READ ? LEVEL_L1 : LEVEL_L2);
    struct ring_walk *ring_walk = &state->loop.ring_walk;
    if (op == STREAM_WRITE)
        ring_walk->access = RING_WALK_STORE;
    while (ring_walk->vectors > 1 && bytes % ring_walk_chunk_bytes(ring_walk->vectors))
        ring_walk->vectors /= 2;
    return resident_loop_prepare(trial, &state->loop, bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    struct state *state = trial->state;
    return state->stream.bytes ? stream_sample(trial, &state->stream, sample)
                               : resident_loop_sample(trial, sample);
}

static bool verify(struct trial *trial)
{
    struct state *state = trial->state;
    return state->stream.bytes ? stream_verify(trial, &state->stream) : resident_loop_verify(trial);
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
    .sampling = {.sample_seconds = 250e-6, .precision = 0.01},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
