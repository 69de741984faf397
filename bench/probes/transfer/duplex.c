#include "bench/probes/probes.h"
#include "bench/workloads/common/on_cpu.h"
#include "bench/workloads/transfer/marked_copy.h"
#include "harness/device/clock.h"

enum { BOTH = 2, H2D_BESIDE_D2H, D2H_BESIDE_H2D };

/* The copies in the other direction must outlast the timed one. This many do so even if they are
 * much faster, and fewer will do where the link's limit shows it. */
enum { MOST_BACKGROUND_COPIES = 3 };
/* More than the timer's head start, and the wait for a copy to begin. */
static const double lead_seconds = 40e-6;

struct state {
    struct marked_copy copies[2]; /* by direction; one that is not made has no bytes */
    void *queues[2];
    double background_copies; /* that the last sample needed, or 0 */
};

PROBE_STATE(struct state)

static bool prepare(struct trial *trial)
{
    struct state *state = state_of(trial);
    uint64_t chosen = trial_value(trial, "directions");
    if (chosen > BOTH && on_cpu(trial))
        return trial_skip(trial, "a CPU has no link whose directions could be timed apart");
    for (enum direction direction = H2D; direction <= D2H; direction++)
        if ((chosen == direction || chosen >= BOTH) &&
            !(marked_copy_prepare(trial, &state->copies[direction], direction, MEMORY_PINNED,
                                  trial_value(trial, "size")) &&
              queue_create(trial, &state->queues[direction])))
            return false;
    struct limit limit = device_link_limit(trial->device);
    limit.value *= chosen == BOTH ? 2 : 1;
    trial_set_limit(trial, limit);
    return true;
}

static void finish_queues(struct trial *trial)
{
    queue_finish(trial, state_of(trial)->queues[H2D]);
    queue_finish(trial, state_of(trial)->queues[D2H]);
}

static void queue_all(struct trial *trial)
{
    const struct state *state = state_of(trial);
    for (size_t i = 0; i < COUNT_OF(state->copies); i++)
        if (state->copies[i].bytes)
            marked_copy_queue(trial, state->queues[i], &state->copies[i]);
    finish_queues(trial);
}

/* Queues `copies` in the other direction, of which the last may be a part. Notes how many the link
 * could have carried until the timed copy ended. */
static bool time_beside(struct trial *trial, enum direction timed, double copies,
                        struct sample *sample)
{
    struct state *state = state_of(trial);
    enum direction other = timed == H2D ? D2H : H2D;
    struct marked_copy part = state->copies[other];
    double copy_bytes = (double)part.bytes;
    double start = clock_seconds();
    for (size_t left = (size_t)ceil(copies * copy_bytes); left; left -= part.bytes) {
        part.bytes = smaller(part.bytes, left);
        marked_copy_queue(trial, state->queues[other], &part);
    }
    trial_timer_start(trial, 1);
    marked_copy_queue(trial, NULL, &state->copies[timed]);
    double seconds_ahead = clock_seconds() - start + lead_seconds;
    sample->bytes = copy_bytes;
    bool timed_well = trial_timer_stop(trial, sample);
    finish_queues(trial);
    double carried = device_link_limit(trial->device).value * (seconds_ahead + sample->seconds);
    state->background_copies = fmin(carried / copy_bytes, MOST_BACKGROUND_COPIES);
    return timed_well;
}

static bool sample_one_beside_other(struct trial *trial, enum direction timed,
                                    struct sample *sample)
{
    const struct state *state = state_of(trial);
    double copies = state->background_copies > 0 ? 1.15 * state->background_copies : 2;
    copies = fmin(copies, MOST_BACKGROUND_COPIES);
    return time_beside(trial, timed, copies, sample) &&
           (state->background_copies <= copies ||
            time_beside(trial, timed, MOST_BACKGROUND_COPIES, sample));
}

static bool sample(struct trial *trial, struct sample *sample)
{
    const struct state *state = state_of(trial);
    uint64_t chosen = trial_value(trial, "directions");
    if (chosen > BOTH)
        return sample_one_beside_other(trial, chosen == H2D_BESIDE_D2H ? H2D : D2H, sample);
    return time_on_host(trial, queue_all, state->copies[H2D].bytes + state->copies[D2H].bytes,
                        sample);
}

static bool verify(struct trial *trial)
{
    const struct state *state = state_of(trial);
    for (size_t i = 0; i < COUNT_OF(state->copies); i++)
        if (state->copies[i].bytes && !marked_copy_verify(trial, &state->copies[i]))
            return false;
    return true;
}

const struct probe transfer_duplex_probe = {
    .name = "transfer.duplex",
    .version = 1,
    .section = SECTION_TRANSFERS,
    .order = 9070,
    .leads = true,
    .summary = "Both directions at once",
    .method = "Pinned copies to and from the device, each in a queue (a CUDA stream) of its own, "
              "on the host's "
              "clock. For both, the bytes of the two add up. One direction beside the other is "
              "timed on the GPU's clock, while the other never pauses.",
    .reading = "The link has lanes for each direction, so both together can approach twice the "
               "rate of one.",
    .y_axis = Y_AXIS_TIGHT,
    .parameters = {SIZE_PARAMETER(.help = "bytes in each copy", .title = "Copy size",
                                  .values = "2M,8M,32M", .quick = "32M", .thorough = "256K..32M",
                                  .cpu = "32M", .min = MARK_BYTES),
                   {"directions", .help = "the copies that run",
                    .choices = CHOICES("h2d", "d2h", "both", "h2d_beside_d2h", "d2h_beside_h2d"),
                    .quick = "both,h2d_beside_d2h,d2h_beside_h2d"}},
    .metrics = {&metric_bandwidth},
    .clock = PACED_BY_HOST,
    .findings = {{"pinned.duplex_bandwidth", "Pinned, both directions together",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "directions=both size=32M"},
                 {"pinned.duplex_h2d_bandwidth", "Pinned to device, beside copies from it",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "directions=h2d_beside_d2h size=32M"},
                 {"pinned.duplex_d2h_bandwidth", "Pinned from device, beside copies to it",
                  .tolerance = TOLERANCE_NOT_JUDGED, .at = "directions=d2h_beside_h2d size=32M"}},
    .capabilities = CAPABILITY_QUEUES | CAPABILITY_ROW_COPIES,
    .sampling = {.precision = 0.02, .point_seconds = 4e-3},
    .prepare = prepare,
    .sample = sample,
    .verify = verify,
};
