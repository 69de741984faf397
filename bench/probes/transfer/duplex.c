#include "bench/workloads/marked_copy.h"

enum { BOTH = 2 };

struct state {
    struct marked_copy copies[2]; /* by direction; one that is not made has no bytes */
    void *streams[2];
};

static bool prepare(struct trial *trial)
{
    struct state *state = trial->state;
    uint64_t chosen = trial_value(trial, "directions");
    for (enum direction direction = H2D; direction <= D2H; direction++)
        if ((chosen == direction || chosen == BOTH) &&
            !(marked_copy_prepare(trial, &state->copies[direction], direction, MEMORY_PINNED,
                                  trial_value(trial, "size")) &&
              queue_create(trial, &state->streams[direction])))
            return false;
    struct limit limit = device_link_limit(trial->device);
    limit.value *= chosen == BOTH ? 2 : 1;
    trial_set_limit(trial, limit);
    return true;
}

static void queue(struct trial *trial)
{
    const struct state *state = trial->state;
    for (size_t i = 0; i < COUNT_OF(state->copies); i++)
        if (state->copies[i].bytes)
            queue_copy(state->streams[i], state->copies[i].to, state->copies[i].from,
                       state->copies[i].bytes);
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = trial->state;
    return time_on_host(trial, queue, state->copies[H2D].bytes + state->copies[D2H].bytes, sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = trial->state;
    for (size_t i = 0; i < COUNT_OF(state->copies); i++)
        if (state->copies[i].bytes && !marked_copy_verify(trial, &state->copies[i]))
            return false;
    return true;
}

const struct probe transfer_duplex_probe = {
    .name = "transfer.duplex",
    .version = 1,
    .summary = "Both directions at once",
    .method = "Pinned copies to and from the device, each in a stream of its own, on the host's "
              "clock. Bytes in both directions add up.",
    .reading = "The link has lanes for each direction, so both together can reach twice the rate "
               "of one. The host's memory often cannot.",
    .parameters = {SIZE_PARAMETER(.help = "bytes in each copy", .title = "Copy size",
                                  .values = "1M..32M", .quick = "32M", .min = MARK_BYTES),
                   {"directions", .help = "the copies that run",
                    .choices = CHOICES("h2d", "d2h", "both"), .quick = "both"}},
    .metrics = {&metric_bandwidth},
    .findings = {{"pinned.duplex_bandwidth", "Pinned, both directions together",
                  "Copies in both directions at once move {} between them.", TOLERANCE_NOT_JUDGED,
                  .at = "directions=both size=32M"}},
    .sampling = {.precision = 0.01},
    .state_bytes = sizeof(struct state),
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
