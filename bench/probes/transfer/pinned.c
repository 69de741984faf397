#include "bench/probes/probes.h"
#include "bench/workloads/common/copies.h"
#include "bench/workloads/transfer/marked_copy.h"

struct state {
    struct marked_copy copy;
    struct pinned pinned;
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    enum direction direction = trial_u32(trial, "direction");
    enum pinning pinning = trial_u32(trial, "pinning");
    size_t bytes = trial_value(trial, "size");
    /* Such memory is for uploads, since the CPU reads it slowly, and allocating it takes long. */
    if (pinning == PINNING_WRITE_COMBINED && direction == D2H && !trial_is_set(trial, "pinning"))
        return trial_clip(trial);
    bool prepared =
        marked_copy_prepare(trial, &state->copy, direction,
                            pinning == PINNING_ALLOCATED ? MEMORY_PINNED : MEMORY_PAGEABLE, bytes);
    if (!prepared || pinning == PINNING_ALLOCATED)
        return prepared;

    struct buffer *host = direction == H2D ? &state->copy.from : &state->copy.to;
    state->pinned = (struct pinned){pinning, *host, bytes};
    if (!pinned_acquire(trial, &state->pinned))
        return false;
    trial_defer(trial, pinned_release, &state->pinned);
    *host = state->pinned.memory;
    return marked_copy_mark(trial, &state->copy);
}

static void queue(struct trial *trial)
{
    marked_copy_queue(trial, NULL, &state_of(trial)->copy);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    return time_on_gpu(trial, queue, trial_value(trial, "size"), sample);
}

static bool verify(struct trial *trial)
{
    return marked_copy_verify(trial, &state_of(trial)->copy);
}

const struct probe transfer_pinned_probe = {
    .name = "transfer.pinned",
    .version = 2,
    .section = SECTION_TRANSFERS,
    .order = 9020,
    .summary = "Pinned bandwidth: allocated, registered and write-combined",
    .method = "Copies run back to back on the GPU's clock, from or to memory that the driver "
              "allocated (cudaHostAlloc or CL_MEM_ALLOC_HOST_PTR), that cudaHostRegister pinned, "
              "or, for uploads, that is write-combined. The first kind is sampled "
              "throughout the run, and its six fastest samples stand, since other work on the host "
              "can only slow them.",
    .reading = "A limit is the PCIe link's rate after line coding. Packet headers take about a "
               "tenth of it.",
    .figure = FIGURE_BARS,
    .parameters = {PINNING_PARAMETER(.quick = "allocated"), DIRECTION_PARAMETER("h2d", "d2h"),
                   SIZE_PARAMETER(.help = "bytes in each copy", .values = "64M",
                                  .min = MARK_BYTES)},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"pinned.h2d_bandwidth", "Pinned to device", .tolerance = TOLERANCE_LINK,
                  .at = "pinning=allocated direction=h2d", .level = IN_HOST_PINNED,
                  .role = FINDING_READ_BANDWIDTH, .bound = BOUND_LINK},
                 {"pinned.d2h_bandwidth", "Pinned from device", .tolerance = TOLERANCE_LINK,
                  .at = "pinning=allocated direction=d2h", .level = IN_HOST_PINNED,
                  .role = FINDING_WRITE_BANDWIDTH, .bound = BOUND_LINK}},
    .capabilities = CAPABILITY_ROW_COPIES,
    .sampling = {.sample_seconds = 1e-3, .point_seconds = 0.008, .spread = true},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
